package org.varve.api.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.Provider;

/** Runs command lines on whatever is installed at the time. Every way into Varve goes through it. */
public interface CommandRunner {
    int DONE = 0;
    int FAILED = 1;
    int BAD_INPUT = 2;
    int NOT_CONVERGED = 3;
    int CANCELLED = 130;

    /**
     * How a command ended.
     *
     * @param output what belongs on standard output
     * @param error empty unless the command failed or was cancelled
     * @param data what {@code --json} shows
     * @param folder the run that it recorded, which can be resumed
     */
    record Outcome(int status, String output, String error, Map<String, ?> data, Optional<Path> folder) {}

    /** A command line, understood. */
    record Request(Command command, Arguments arguments) {}

    /** Never throws: each failure is an outcome. A job that loses a provider waits for another, and resumes. */
    Outcome run(List<String> words, Console console);

    /** Checks a command line's syntax and values without running it, or throws an {@code InputException}. */
    Request parse(List<String> words);

    /** Every provider of a service right now, by name. */
    <T extends Provider> List<T> installed(Class<T> service);
}
