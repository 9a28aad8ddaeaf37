package org.varve.runs;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.DoubleArrayList;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.command.Arguments;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Snapshot;

/**
 * A few numbers from each iteration of one chain, in a snapshot file with the chain's state. Work that decides only from
 * the draws that it has asked for can be run again from its start, and so resumes exactly.
 */
public final class Series {
    private static final long BETWEEN_SNAPSHOTS = Duration.ofSeconds(2).toNanos();

    /** So many draws are made even when the time is up, so that there is always an estimate. */
    private static final int FEWEST = 10;

    private final Path file;
    private final int tuning;
    private final Function<@Nullable Snapshot, Chain> opener;
    private final Function<Draw, double[]> measure;
    private final DoubleArrayList values = new DoubleArrayList();
    private @Nullable Snapshot state;
    private int iterations;

    /** The chain is opened only while it runs, from its snapshot or from null, and tunes itself for its first iterations. */
    public Series(Path file, int tuning, Function<@Nullable Snapshot, Chain> opener, Function<Draw, double[]> measure) {
        this.file = file;
        this.tuning = tuning;
        this.opener = opener;
        this.measure = measure;
        load();
    }

    private void load() {
        state = SnapshotFiles.read(file).orElse(null);
        values.clear();
        if (state != null) {
            values.add(state.get("series"));
            iterations = (int) state.get("series iterations")[0];
        }
    }

    /** Runs each series until it has its draws, on the job's executor, and returns false if the time ran out first. */
    public static boolean extendAll(
            Map<Series, Integer> wanted, String status, Arguments options, Deadline deadline, Job job) {
        Executor executor = RunOptions.executor(options, job);
        executor.delegate(
                () -> wanted.entrySet().stream()
                        .map(entry -> entry.getKey().task(entry.getValue(), deadline, job))
                        .toList(),
                options,
                deadline::isPast,
                job);
        AtomicInteger finished = new AtomicInteger();
        return !executor.run(
                        wanted.entrySet().stream()
                                .sorted(Comparator.comparingInt(
                                        entry -> entry.getKey().size() - entry.getValue()))
                                .<Supplier<Boolean>>map(entry -> () -> {
                                    job.progress(
                                            status + ": chain " + finished.incrementAndGet() + " of " + wanted.size());
                                    return entry.getKey().extendTo(entry.getValue(), deadline, job);
                                })
                                .toList(),
                        RunOptions.threads(options))
                .contains(false);
    }

    private Executor.Task task(int draws, Deadline deadline, Job job) {
        return new Executor.Task(
                job.folder().orElseThrow().relativize(file) + " to " + draws,
                size() >= draws,
                () -> extendTo(draws, deadline, job),
                copy -> {
                    Folders.move(copy.apply(file), file);
                    load();
                });
    }

    private boolean extendTo(int draws, Deadline deadline, Job job) {
        if (size() < draws) {
            try (Chain chain = opener.apply(state)) {
                long next = System.nanoTime() + BETWEEN_SNAPSHOTS;
                while (size() < draws && (size() < FEWEST || !deadline.isPast())) {
                    try {
                        job.proceed();
                    } catch (JobStopped e) {
                        save(chain);
                        throw e;
                    }
                    chain.advance(1, iterations < tuning);
                    if (++iterations > tuning) {
                        values.add(measure.apply(chain.draw()));
                    }
                    if (System.nanoTime() - next > 0) {
                        save(chain);
                        next = System.nanoTime() + BETWEEN_SNAPSHOTS;
                    }
                }
                save(chain);
            }
        }
        return size() >= draws;
    }

    private void save(Chain chain) {
        Map<String, double[]> arrays = new LinkedHashMap<>(chain.snapshot().arrays());
        arrays.put("series", values.toArray());
        arrays.put("series iterations", new double[] {iterations});
        state = new Snapshot(arrays);
        SnapshotFiles.write(file, state);
    }

    public int size() {
        return Math.max(0, iterations - tuning);
    }

    /** Where the chain last stopped. */
    public Snapshot state() {
        return requireNonNull(state);
    }

    /** One of the numbers over at most so many draws, without their first fifth, which may remember the start. */
    public double[] column(int column, int draws) {
        int width = values.size() / size();
        int end = Math.min(draws, size());
        return IntStream.range(end / 5, end)
                .mapToDouble(draw -> values.get(draw * width + column))
                .toArray();
    }
}
