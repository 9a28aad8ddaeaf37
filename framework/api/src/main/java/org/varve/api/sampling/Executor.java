package org.varve.api.sampling;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;

/** Runs a job's independent tasks. Their results must not depend on where or in what order they run. */
public interface Executor extends Provider {
    /**
     * Work whose result is files in the job's folder, so that another process can do it in a copy of that folder.
     *
     * @param key the same in every process that resumes the job up to this point, and for no other work
     * @param work does it, saving as it goes
     * @param adopt takes over the result, given what each path of the job's folder is in the copy
     */
    record Task(String key, boolean done, Runnable work, Consumer<UnaryOperator<Path>> adopt) {}

    /** Runs every task in this process, at most {@code threads} at once, and returns the results in order. */
    <T> List<T> run(List<Supplier<T>> tasks, int threads);

    /**
     * Has tasks done by other processes, if this executor has any. The job's folder must hold all its state. The caller
     * then does whatever is left itself.
     *
     * @param outOfTime when true, the tasks are left to run on, and a resumed job finds them
     */
    default void delegate(Supplier<List<Task>> tasks, Arguments options, BooleanSupplier outOfTime, Job job) {}
}
