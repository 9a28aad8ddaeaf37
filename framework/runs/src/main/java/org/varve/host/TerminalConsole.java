package org.varve.host;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;

/** A console that speaks on a stream: with one line of progress that it rewrites on a terminal, and a rare one elsewhere. */
public final class TerminalConsole extends LocalFolder implements Console {
    private static final long TERMINAL_PAUSE = Duration.ofMillis(200).toNanos();
    private static final long LOG_PAUSE = Duration.ofSeconds(5).toNanos();
    private static final int TERMINAL_WIDTH = 79;

    private final PrintWriter err;
    private final boolean terminal;
    private long nextProgress = System.nanoTime();
    private int shown;

    public TerminalConsole(Path directory, PrintWriter err, boolean terminal) {
        super(directory);
        this.err = err;
        this.terminal = terminal;
    }

    /** The launcher notes when its process began. A test that runs many commands in one JVM has no such time. */
    @Override
    public long waitedSince() {
        return Long.getLong("varve.begun", System.nanoTime());
    }

    @Override
    public synchronized void notice(String message) {
        clearProgress();
        err.println("note: " + printable(message));
        err.flush();
    }

    @Override
    public synchronized void progress(String message) {
        long now = System.nanoTime();
        if (message.isEmpty()) {
            clearProgress();
        } else if (now - nextProgress >= 0) {
            nextProgress = now + (terminal ? TERMINAL_PAUSE : LOG_PAUSE);
            clearProgress();
            shown = terminal ? Math.min(message.length(), TERMINAL_WIDTH) : 0;
            err.print(printable(terminal ? message.substring(0, shown) : message + "\n"));
            err.flush();
        }
    }

    private void clearProgress() {
        if (shown > 0) {
            err.print("\r" + " ".repeat(shown) + "\r");
            err.flush();
            shown = 0;
        }
    }

    /** Writes how a command ended, and returns its status. */
    public int show(CommandRunner.Outcome outcome, PrintWriter out) {
        progress("");
        out.print(printable(outcome.output()));
        out.flush();
        if (!outcome.error().isEmpty()) {
            err.println("error: " + printable(outcome.error()));
            err.flush();
        }
        return outcome.status();
    }

    /** Keeps control characters in users' text from steering the terminal. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }
}
