package org.varve.dating;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Snapshot;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.RowLayout;
import org.varve.runs.Folders;
import org.varve.runs.SnapshotFiles;
import org.varve.text.Numbers;

/** Advances the chains through their stages until the stopping rule holds or the time is up, with snapshots on the way. */
final class StagedRun implements AutoCloseable {
    private static final long SLICE = Duration.ofMillis(500).toNanos();
    private static final long BETWEEN_SNAPSHOTS = Duration.ofSeconds(1).toNanos();

    /** At most about one part in this many of the time goes to snapshots. */
    private static final int SNAPSHOT_SHARE = 50;

    private static final int FEWEST_DRAWS = 8;

    /** How a run ended. */
    record Outcome(
            Draws draws,
            Draws.Verdict verdict,
            Stage stage,
            boolean converged,
            Map<String, Double> acceptance,
            List<Snapshot> states) {}

    private final Path folder;
    private final ChainRun.Source source;
    private final RunSettings settings;
    private final RowLayout layout;
    private final Path stateFile;
    private final Job job;
    private final List<ChainRun> chains = new ArrayList<>();
    private Stage stage;
    private Draws.@Nullable Verdict latest;
    private double neededDraws;
    private double secondsPerIteration;
    private long nextSnapshot;

    StagedRun(Path folder, RunSettings settings, RowLayout layout, ChainRun.Source source, Job job) {
        this.folder = folder;
        this.source = source;
        this.settings = settings;
        this.layout = layout;
        this.job = job;
        stateFile = folder.resolve("snapshot/state.bin");
        Snapshot saved = SnapshotFiles.read(stateFile).orElse(null);
        stage = saved == null ? Stage.FIRST : Stage.load(saved.get("stage"));
        for (int index = 0; index < settings.chains(); index++) {
            chains.add(new ChainRun(folder, index, layout, source, saved));
        }
        nextSnapshot = System.nanoTime() + BETWEEN_SNAPSHOTS;
    }

    Outcome run() {
        while (true) {
            if (drawn() == stage.end() - stage.first()) {
                Draws draws = draws();
                Draws.Verdict verdict = draws.roughVerdict();
                verdict = !stage.isWarmUp() && verdict.meets(settings.ess()) ? draws.verdict() : verdict;
                if (!stage.isWarmUp() && verdict.meets(settings.ess())) {
                    return finish(draws, true);
                }
                latest = verdict;
                neededDraws = stage.isWarmUp() ? 0 : (double) drawn() * settings.ess() / Math.max(1, verdict.ess());
                if (settings.isOutOfTime()) {
                    return finish(draws, false);
                }
                stage = stage.next(verdict, chains.size(), settings.ess(), layout);
            } else if (settings.isOutOfTime() && drawn() >= FEWEST_DRAWS) {
                return finish(draws(), false);
            }
            try {
                job.progress(status());
                settings.executor().delegate(this::tasks, settings.options(), settings::isOutOfTime, job);
            } catch (JobStopped e) {
                snapshot();
                throw e;
            }
            advance(chains);
        }
    }

    /** Each chain's way to the end of the stage. */
    private List<Executor.Task> tasks() {
        snapshot();
        return IntStream.range(0, chains.size())
                .mapToObj(index -> new Executor.Task(
                        job.folder().orElseThrow().relativize(ChainRun.drawFile(folder, index)) + " to " + stage.end(),
                        chains.get(index).hasFinished(stage),
                        () -> {
                            while (!chains.get(index).hasFinished(stage)) {
                                advance(List.of(chains.get(index)));
                            }
                            snapshot();
                        },
                        copy -> adopt(index, copy)))
                .toList();
    }

    /** The copy's draws begin with this chain's, so the state here still holds if the process dies between the two steps. */
    private void adopt(int index, UnaryOperator<Path> copy) {
        chains.get(index).close();
        Folders.move(copy.apply(ChainRun.drawFile(folder, index)), ChainRun.drawFile(folder, index));
        chains.set(
                index,
                new ChainRun(
                        folder,
                        index,
                        layout,
                        source,
                        SnapshotFiles.read(copy.apply(stateFile)).orElseThrow()));
        snapshot();
    }

    private void advance(List<ChainRun> some) {
        long start = System.nanoTime();
        Stage current = stage;
        List<Integer> iterations = settings.executor()
                .run(
                        some.stream()
                                .<Supplier<Integer>>map(
                                        chain -> () -> chain.advance(current, System.nanoTime() + SLICE))
                                .toList(),
                        settings.threads());
        secondsPerIteration = (double) (System.nanoTime() - start)
                * 1e-9
                * chains.size()
                / Math.max(1, iterations.stream().mapToInt(Integer::intValue).sum());
        if (System.nanoTime() - nextSnapshot >= 0) {
            long before = System.nanoTime();
            snapshot();
            nextSnapshot = before + Math.max(BETWEEN_SNAPSHOTS, SNAPSHOT_SHARE * (System.nanoTime() - before));
            if (!stage.isWarmUp()) {
                writeLogs(draws());
            }
        }
    }

    private int drawn() {
        return chains.stream().mapToInt(chain -> chain.rows(stage).size()).min().orElseThrow();
    }

    private Draws draws() {
        return new Draws(layout, chains.stream().map(chain -> chain.rows(stage)).toList());
    }

    private String status() {
        if (stage.isWarmUp() || latest == null) {
            return (stage.isWarmUp() ? "Warming up, round " + (stage.round() + 1) : "Sampling") + ": "
                    + 100 * drawn() / (stage.end() - stage.first()) + "%";
        }
        double total = Math.max(
                stage.end() - stage.first(), neededDraws == 0 ? 3.0 * settings.ess() / chains.size() : neededDraws);
        long seconds = Math.round(Math.ceil((total - drawn()) * stage.thinning() * secondsPerIteration));
        String left = seconds < 120 ? seconds + " s" : seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h";
        String mixing = neededDraws == 0
                ? ""
                : "; ESS " + (long) latest.ess() + " of " + settings.ess() + ", R-hat "
                        + Numbers.fixed(latest.rhat(), 3)
                        + (latest.splitDifference() > 0
                                ? ", splits " + Numbers.fixed(latest.splitDifference(), 3)
                                : "");
        return "Sampling: " + drawn() * chains.size() + " draws" + mixing + "; about " + left + " left";
    }

    /** The draws go to the disk before the state that counts them. */
    private void snapshot() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("stage", stage.save());
        chains.forEach(chain -> chain.save(arrays));
        SnapshotFiles.write(stateFile, new Snapshot(arrays));
    }

    private void writeLogs(Draws draws) {
        for (int index = 0; index < chains.size(); index++) {
            chains.get(index).logs.extend(draws.chains().get(index), stage.thinning());
        }
    }

    private Outcome finish(Draws draws, boolean converged) {
        snapshot();
        writeLogs(draws);
        chains.forEach(chain -> chain.logs.end(converged));
        return new Outcome(
                draws,
                draws.verdict(),
                stage,
                converged,
                chains.get(0).chain.acceptance(),
                chains.stream().map(chain -> chain.chain.snapshot()).toList());
    }

    @Override
    public void close() {
        chains.forEach(ChainRun::close);
    }
}
