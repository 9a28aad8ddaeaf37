package org.varve.runtime;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.support.LocalInputs;
import org.varve.support.Spelling;

/** A job that speaks on standard error. It sees each service as it was when the job first asked for it. */
final class TerminalJob implements Job {
    private static final long TERMINAL_PAUSE = Duration.ofMillis(200).toNanos();
    private static final long LOG_PAUSE = Duration.ofSeconds(5).toNanos();
    private static final int TERMINAL_WIDTH = 79;

    private final Catalogue catalogue;
    private final PrintWriter err;
    private final Path directory = Path.of("").toAbsolutePath();
    private final boolean terminal = Boolean.getBoolean("varve.terminal");
    private final Map<Class<?>, List<? extends Catalogue.Entry<?>>> seen = new HashMap<>();
    private final Set<Lease> leases = new LinkedHashSet<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private long nextProgress = System.nanoTime();
    private int shown;

    TerminalJob(Catalogue catalogue, PrintWriter err) {
        this.catalogue = catalogue;
        this.err = err;
    }

    private List<? extends Catalogue.Entry<?>> entries(Class<? extends Provider> service) {
        return seen.computeIfAbsent(service, key -> catalogue.find(service));
    }

    @Override
    public synchronized <T extends Provider> List<T> installed(Class<T> service) {
        return entries(service).stream()
                .map(entry -> service.cast(entry.provider()))
                .toList();
    }

    @Override
    public synchronized <T extends Provider> Optional<T> lease(Class<T> service, String name) {
        List<? extends Catalogue.Entry<?>> named = entries(service).stream()
                .filter(entry -> entry.lease().name().equalsIgnoreCase(name))
                .toList();
        if (named.size() > 1) {
            throw new InputException(
                    "More than one bundle provides " + Spelling.quote(name) + ": "
                            + Spelling.list(named.stream()
                                    .map(entry -> entry.lease().bundle())
                                    .toList()) + ".",
                    "Remove all but one of them.");
        }
        named.forEach(entry -> leases.add(entry.lease()));
        return named.stream().findFirst().map(entry -> service.cast(entry.provider()));
    }

    @Override
    public synchronized List<Lease> leases() {
        return List.copyOf(leases);
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Inputs inputs() {
        return new LocalInputs(directory);
    }

    @Override
    public synchronized void notice(String message) {
        if (notices.add(message)) {
            clearProgress();
            err.println("note: " + printable(message));
        }
    }

    synchronized List<String> notices() {
        return List.copyOf(notices);
    }

    @Override
    public synchronized void progress(String message) {
        long now = System.nanoTime();
        if (now - nextProgress < 0) {
            return;
        }
        nextProgress = now + (terminal ? TERMINAL_PAUSE : LOG_PAUSE);
        if (terminal) {
            clearProgress();
            shown = Math.min(message.length(), TERMINAL_WIDTH);
            err.print(printable(message.substring(0, shown)));
            err.flush();
        } else {
            err.println(printable(message));
        }
    }

    synchronized void clearProgress() {
        if (shown > 0) {
            err.print("\r" + " ".repeat(shown) + "\r");
            err.flush();
            shown = 0;
        }
    }

    /** Keeps control characters in users' text from steering the terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
