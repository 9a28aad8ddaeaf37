package org.varve.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.varve.api.JobStopped;
import org.varve.api.Parallel;

/** Runs tasks on this machine's threads. */
public final class Threads {
    private Threads() {}

    /**
     * At most {@code threads} at once, with the results in order. Spare threads help the tasks through {@link Parallel}, and a
     * task's own tasks share its threads. It returns or throws only when every task has ended.
     */
    public static <T> List<T> run(List<Supplier<T>> tasks, int threads) {
        if (threads == 1) {
            return tasks.stream().map(Supplier::get).toList();
        }
        if (ForkJoinTask.inForkJoinPool()) {
            return Parallel.map(
                    tasks.size(), Parallel.COARSE, index -> tasks.get(index).get());
        }
        // No thread is added for one that waits.
        ExecutorService pool = new ForkJoinPool(
                threads,
                ForkJoinPool.defaultForkJoinWorkerThreadFactory,
                null,
                false,
                0,
                threads,
                0,
                full -> true,
                1,
                TimeUnit.MINUTES);
        try {
            // These keep an exception as it is, where the pool's own tasks would make a copy.
            List<FutureTask<T>> futures =
                    tasks.stream().map(task -> new FutureTask<>(task::get)).toList();
            futures.forEach(pool::execute);
            pool.shutdown();
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
            List<T> results = new ArrayList<>();
            for (Future<T> future : futures) {
                results.add(future.get());
            }
            return results;
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException e) {
            throw unchecked(e);
        } finally {
            pool.shutdownNow();
        }
    }

    /** What a task threw, as it was. */
    public static RuntimeException unchecked(ExecutionException failure) {
        if (failure.getCause() instanceof Error error) {
            throw error;
        }
        return failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
    }

    /** One task, with threads to help it. */
    public static <T> T helped(int threads, Supplier<T> task) {
        return run(List.of(task), threads).get(0);
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static JobStopped interrupted() {
        Thread.currentThread().interrupt();
        return new JobStopped("The job was interrupted.", JobStopped.Cause.CANCELLED);
    }
}
