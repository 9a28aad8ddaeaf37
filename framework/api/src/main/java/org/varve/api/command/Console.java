package org.varve.api.command;

import java.nio.file.Path;
import org.varve.api.Inputs;

/** Whoever asked for a command: a terminal, a shell's background job, or a client of the server. */
public interface Console {
    /** The folder against which relative paths are resolved. */
    Path directory();

    /** The files that the command may touch. */
    Inputs inputs();

    void notice(String message);

    /** Each message replaces the last, and an empty one clears it. */
    void progress(String message);

    /** See {@link Job#waitedSince}. */
    default long waitedSince() {
        return System.nanoTime();
    }

    /** The command stops soon after this is true, with its snapshots written. */
    default boolean isCancelled() {
        return false;
    }
}
