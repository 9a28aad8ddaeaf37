package org.varve.runtime;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.Provider;
import org.varve.api.command.Console;
import org.varve.text.Spelling;

/** A job that sees each service as it was when it first asked for it, and stops when a provider that it leased goes away. */
final class LeasingJob implements Job {
    private final Catalogue catalogue;
    private final Console console;
    private final BooleanSupplier closed;
    private final Set<String> notices;
    private final Map<Class<?>, List<? extends Catalogue.Entry<?>>> seen = new HashMap<>();
    private final Set<Catalogue.Entry<?>> leased = new LinkedHashSet<>();
    private @Nullable Path folder;
    private Map<String, String> choices = Map.of();

    /** The notices are those that the console has had, and are added to. */
    LeasingJob(BundleContext context, Console console, BooleanSupplier closed, Set<String> notices) {
        catalogue = new Catalogue(context, this::notice);
        this.console = console;
        this.closed = closed;
        this.notices = notices;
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
        leased.addAll(named);
        return named.stream().findFirst().map(entry -> service.cast(entry.provider()));
    }

    @Override
    public synchronized List<Lease> leases() {
        return leased.stream().map(Catalogue.Entry::lease).toList();
    }

    synchronized void choose(Map<String, String> chosen) {
        choices = Map.copyOf(chosen);
    }

    @Override
    public synchronized Map<String, String> choices() {
        return choices;
    }

    @Override
    public synchronized Optional<String> standard(Class<? extends Provider> service) {
        List<String> own = entries(service).stream()
                .filter(entry -> Catalogue.isShipped(entry.bundle()))
                .map(entry -> entry.lease().name())
                .toList();
        return own.size() == 1 ? Optional.of(own.get(0)) : Optional.empty();
    }

    /** The leased providers that have gone. */
    synchronized List<Catalogue.Entry<?>> lost() {
        return leased.stream().filter(Catalogue.Entry::isGone).toList();
    }

    /** The plug-in in whose code a failure arose, if any did. */
    synchronized Optional<String> culprit(Throwable failure) {
        List<Bundle> plugins = seen.values().stream()
                .flatMap(List::stream)
                .filter(entry -> !entry.isGone())
                .map(Catalogue.Entry::bundle)
                .distinct()
                .filter(bundle -> !Catalogue.isShipped(bundle))
                .toList();
        return Arrays.stream(failure.getStackTrace())
                .flatMap(frame -> plugins.stream()
                        .filter(bundle -> bundle.getEntry(frame.getClassName().replace('.', '/') + ".class") != null))
                .map(Bundle::getSymbolicName)
                .findFirst();
    }

    @Override
    public long waitedSince() {
        return console.waitedSince();
    }

    @Override
    public Path directory() {
        return console.directory();
    }

    @Override
    public Inputs inputs() {
        return console.inputs();
    }

    @Override
    public synchronized void notice(String message) {
        if (notices.add(message)) {
            console.notice(message);
        }
    }

    @Override
    public void progress(String message) {
        proceed();
        console.progress(message);
    }

    @Override
    public void proceed() {
        if (console.isCancelled() || closed.getAsBoolean()) {
            throw new JobStopped(
                    console.isCancelled()
                            ? "The job was cancelled."
                            : "The job was stopped, since Varve's runtime was.",
                    JobStopped.Cause.CANCELLED);
        }
        if (!lost().isEmpty()) {
            throw new JobStopped("A provider went away.", JobStopped.Cause.SUSPENDED);
        }
    }

    @Override
    public synchronized void recordedIn(Path place) {
        folder = folder == null ? place : folder;
    }

    @Override
    public synchronized Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }
}
