package org.varve.api;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shares parts of one computation with a job's idle threads. Executors run their tasks in a {@link ForkJoinPool} as
 * large as {@code --threads}; anywhere else, the parts simply run in turn. A caller keeps each part's result apart, and
 * joins them in a fixed order, so that the thread count never changes a number.
 */
public final class Parallel {
    /** Less work than this takes some tens of microseconds, which is about what it costs to wake a thread. */
    private static final long LEAST_WORK = 40_000;

    /** The work of parts so long that a thread which comes free later is still of use. */
    public static final long COARSE = Long.MAX_VALUE;

    private Parallel() {}

    /** The same as {@link #forEach}, with each part's result. */
    public static <T> List<T> map(int count, long work, IntFunction<T> part) {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
        forEach(count, work, index -> results.set(index, part.apply(index)));
        return IntStream.range(0, count).mapToObj(results::get).toList();
    }

    /** Runs the parts 0 to {@code count - 1}. Their {@code work} in all is roughly in patterns times steps of pruning. */
    public static void forEach(int count, long work, IntConsumer part) {
        ForkJoinPool pool = ForkJoinTask.getPool();
        if (count < 2
                || work < LEAST_WORK
                || pool == null
                || (work < COARSE && pool.getActiveThreadCount() >= pool.getParallelism())) {
            for (int index = 0; index < count; index++) {
                part.accept(index);
            }
            return;
        }
        // A failure waits until every part has ended, since the caller may then free what they use.
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        IntStream.range(0, count).parallel().forEach(index -> {
            try {
                part.accept(index);
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        });
        if (failure.get() instanceof RuntimeException e) {
            throw e;
        } else if (failure.get() instanceof Error e) {
            throw e;
        }
    }
}
