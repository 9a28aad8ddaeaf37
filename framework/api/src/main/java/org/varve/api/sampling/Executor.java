package org.varve.api.sampling;

import java.util.List;
import java.util.function.Supplier;
import org.varve.api.Provider;

/** Runs a job's independent tasks. Their results must not depend on where or in what order they run. */
public interface Executor extends Provider {
    /** Runs every task, at most {@code threads} at once, and returns the results in order. */
    <T> List<T> run(List<Supplier<T>> tasks, int threads);
}
