package org.varve.dating;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.Parallel;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.dating.folder.DrawFile;
import org.varve.dating.folder.FormatOneDraws;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.FossilRule;
import org.varve.dating.summary.Pacing;
import org.varve.dating.summary.StoppingRule;
import org.varve.dating.summary.Verdict;
import org.varve.runs.Folders;
import org.varve.runs.RunRecord;
import org.varve.runs.SnapshotFiles;

/** Advances the chains through their stages until the stopping rule holds or the time is up, with snapshots on the way. */
final class StagedRun implements AutoCloseable {
    private static final long SLICE = Duration.ofMillis(500).toNanos();
    private static final long BETWEEN_SNAPSHOTS = Duration.ofSeconds(1).toNanos();

    /** At most about one part in this many of the time goes to snapshots. */
    private static final int SNAPSHOT_SHARE = 50;

    private static final int FEWEST_DRAWS = 8;

    /** A run with a peak that it cannot weigh gives up after this many times the draws that it planned. */
    private static final int PATIENCE = 10;

    /** So does one whose chains still keep to separate peaks when warm-up has so many iterations per draw. */
    private static final int MOST_WARM_UP_APART = 256;

    /**
     * Draws that take more bytes than this are halved once there are so many times as many as planned. The slowest quantity loses
     * nothing by that, and the others have more than enough.
     */
    private static final long THINNED_BYTES = 8 << 20;

    static final int THINNED_EXCESS = 4;

    private static final String STATE = "snapshot/state.bin";

    /** How a run ended. */
    record Outcome(
            Draws draws,
            Verdict verdict,
            Stage stage,
            boolean converged,
            boolean gaveUp,
            long iterations,
            Map<String, Double> acceptance,
            List<Snapshot> states) {}

    private final Path folder;
    private final Sampler.Chains sampler;
    private final RunSettings settings;
    private final DrawLayout layout;
    private final Path stateFile;
    private final Job job;
    private final List<ChainRun> chains = new ArrayList<>();
    private Stage stage;
    private final Forecast forecast;
    private final LastCall lastCall = new LastCall();
    private long nextSnapshot;

    StagedRun(Path folder, RunSettings settings, DrawLayout layout, Sampler.Chains sampler, Job job) {
        this.folder = folder;
        this.sampler = sampler;
        this.settings = settings;
        this.layout = layout;
        this.job = job;
        stateFile = folder.resolve(STATE);
        Snapshot saved = SnapshotFiles.read(stateFile).orElse(null);
        stage = saved == null ? Stage.FIRST : Stage.load(saved.get("stage"));
        forecast = new Forecast(
                settings.ess(),
                settings.chains(),
                settings.deadline(),
                warning -> job.notice(Job.Notice.PROGRESS, warning));
        job.progress("Opening the chains");
        chains.addAll(Parallel.map(settings.chains(), Parallel.COARSE, index -> open(index, saved)));
        // From here on there is a state, and any draws of format 1 are in the files of today.
        snapshot();
        IntStream.range(0, chains.size()).forEach(index -> Folders.delete(FormatOneDraws.file(folder, index)));
        nextSnapshot = System.nanoTime() + BETWEEN_SNAPSHOTS;
    }

    /** Without its state, a run that has drawn would start again over its own results. */
    static void requireState(Path folder) {
        if (!Files.exists(folder.resolve(STATE))
                && Stream.of("summary.tree", "chain-1.log").map(folder::resolve).anyMatch(Files::exists)) {
            throw RunRecord.damaged(folder, STATE + " is missing");
        }
    }

    private ChainRun open(int index, @Nullable Snapshot run) {
        return new ChainRun(
                folder,
                index,
                layout,
                stage,
                own -> sampler.open(Target.posterior(settings.heated(layout.model)), index, own),
                run);
    }

    Outcome run() {
        try {
            while (true) {
                boolean ended = drawn() == stage.length();
                if (ended || (isOutOfTime(0) && drawn() >= FEWEST_DRAWS)) {
                    Optional<Outcome> outcome = judge(draws(), ended);
                    if (outcome.isPresent()) {
                        return outcome.get();
                    }
                }
                job.progress(forecast.status(stage, drawn()));
                settings.executor().delegate(this::tasks, settings.options(), settings::isOutOfTime, job);
                advance(chains);
            }
        } catch (JobStopped e) {
            snapshot();
            throw e;
        }
    }

    private boolean isOutOfTime(int iterations) {
        return lastCall.isDue(settings.deadline().left(), iterations);
    }

    /** Ends the run, or else plans its next stage. */
    private Optional<Outcome> judge(Draws draws, boolean stageEnded) {
        int target = settings.ess();
        // After a stage of warm-up the next begins without draws, and at up to twice the thinning.
        boolean outOfTime = isOutOfTime(stageEnded && stage.isWarmUp() ? 2 * FEWEST_DRAWS * stage.thinning() : 0);
        Verdict verdict = stage.isWarmUp() ? StoppingRule.ofWarmUp(draws) : StoppingRule.rough(draws);
        if (!stage.isWarmUp() && verdict.unmet(target).isEmpty()) {
            verdict = FossilRule.withFossils(StoppingRule.of(draws), draws, target, outOfTime);
            int spare = stage.wantsSpareDraws() ? StoppingRule.spareDraws(draws, verdict, stage.thinning(), target) : 0;
            if (verdict.unmet(target).isEmpty()) {
                // The stage stays as it is when the time cuts it, so that a resumed run ends as an unbroken one.
                if (outOfTime || draws.count() >= spare) {
                    return Optional.of(finish(draws, verdict, true, false));
                }
                stage = stage.withLength((spare + chains.size() - 1) / chains.size());
                return Optional.empty();
            }
        }
        double drawsPerEss = StoppingRule.drawsPerEss(layout.model);
        boolean givesUp = stageEnded
                && !verdict.unweighed().isEmpty()
                && (stage.isWarmUp()
                        ? stage.thinning() >= MOST_WARM_UP_APART
                        : draws.count() >= PATIENCE * drawsPerEss * target);
        if (outOfTime || givesUp) {
            return Optional.of(
                    finish(draws, StoppingRule.of(draws).alsoUnweighed(verdict.unweighed()), false, givesUp));
        }
        if (stage.round() != 0) {
            forecast.judged(verdict, stage, drawn());
        }
        if (stage.round() != 0 && stageEnded) {
            Pacing.of(draws, stage.thinning(), stage.isWarmUp())
                    .ifPresent(paces -> chains.forEach(chain -> chain.chain.attendTo(paces)));
        }
        Stage finished = stage;
        stage = stage.next(
                verdict,
                chains.size(),
                target,
                stage.isWarmUp() ? StoppingRule.drawsPerWarmEss(layout.model) : drawsPerEss);
        // The entries into a peak are counted in draws, and such a run soon gives up.
        if (!finished.isWarmUp()
                && verdict.unweighed().isEmpty()
                && draws.count() >= THINNED_EXCESS * drawsPerEss * target
                && (long) draws.count() * layout.columns().size() * Double.BYTES > THINNED_BYTES) {
            chains.forEach(chain -> chain.carryOver(finished));
            stage = stage.thinnedAfter(finished);
        }
        return Optional.empty();
    }

    /** Each chain's way to the end of the stage. */
    private List<Executor.Task> tasks() {
        snapshot();
        return IntStream.range(0, chains.size())
                .mapToObj(index -> new Executor.Task(
                        job.folder().orElseThrow().relativize(DrawFile.of(folder, index)) + " to " + stage.end(),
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
        Folders.move(copy.apply(DrawFile.of(folder, index)), DrawFile.of(folder, index));
        chains.set(index, open(index, SnapshotFiles.read(copy.apply(stateFile)).orElseThrow()));
        snapshot();
    }

    private void advance(List<ChainRun> some) {
        long start = System.nanoTime();
        double cpu = LastCall.cpuSeconds();
        Stage current = stage;
        List<Integer> iterations = settings.executor()
                .run(
                        some.stream()
                                .<Supplier<Integer>>map(
                                        chain -> () -> chain.advance(current, System.nanoTime() + SLICE))
                                .toList(),
                        settings.threads());
        double done = iterations.stream().mapToInt(Integer::intValue).average().orElse(0);
        double took = (System.nanoTime() - start) * 1e-9;
        forecast.ran(done, took);
        lastCall.ran(done, took, LastCall.cpuSeconds() - cpu);
        if (System.nanoTime() - nextSnapshot >= 0) {
            long before = System.nanoTime();
            snapshot();
            if (!stage.isWarmUp() && drawn() >= FEWEST_DRAWS && !settings.isOutOfTime()) {
                // Only the status reads this, so the timing has no say in the draws.
                forecast.judged(StoppingRule.rough(draws()), stage, drawn());
            }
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

    /** The draws go to the disk before the state that counts them. */
    private void snapshot() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("stage", stage.save());
        chains.forEach(chain -> chain.save(stage, arrays));
        SnapshotFiles.write(stateFile, new Snapshot(arrays));
    }

    private void writeLogs(Draws draws) {
        for (int index = 0; index < chains.size(); index++) {
            chains.get(index).logs.extend(draws.chains().get(index), stage.thinning(), stage.isWarmUp(), job);
        }
    }

    private Outcome finish(Draws draws, Verdict verdict, boolean converged, boolean gaveUp) {
        snapshot();
        job.progress("Writing the logs");
        writeLogs(draws);
        chains.forEach(chain -> chain.logs.end(converged));
        return new Outcome(
                draws,
                verdict,
                stage,
                converged,
                gaveUp,
                chains.stream().mapToLong(ChainRun::iterations).sum(),
                chains.get(0).chain.acceptance(),
                chains.stream().map(chain -> chain.chain.snapshot()).toList());
    }

    @Override
    public void close() {
        chains.forEach(ChainRun::close);
    }
}
