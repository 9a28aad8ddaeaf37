package org.varve.api.command;

import java.nio.file.Path;
import org.varve.api.Job;

/** A command whose work can go on from its folder. It is registered as a {@link Command}. */
public interface Resumable extends Command {
    /** Goes on with a run, with {@code changes} to the options that do not alter its draws. */
    Report resume(Path folder, Arguments changes, Job job);
}
