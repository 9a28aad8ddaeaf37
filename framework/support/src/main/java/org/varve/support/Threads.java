package org.varve.support;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.varve.api.JobStopped;

/** Runs tasks on this machine's threads. */
public final class Threads {
    private Threads() {}

    /** At most {@code threads} at once, with the results in order. It returns or throws only when every task has ended. */
    public static <T> List<T> run(List<Supplier<T>> tasks, int threads) {
        if (threads == 1 || tasks.size() < 2) {
            return tasks.stream().map(Supplier::get).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, tasks.size()));
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> future : pool.invokeAll(
                    tasks.stream().<Callable<T>>map(task -> task::get).toList())) {
                results.add(future.get());
            }
            return results;
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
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
