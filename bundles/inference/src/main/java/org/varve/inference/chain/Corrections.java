package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.state.ChainState;
import org.varve.inference.trajectories.Trajectory;

/** An iteration on a surrogate that keeps the exact posterior: a drawn history where that pays, the corrected blocks, and the free moves. */
final class Corrections {
    /** A trajectory renews every length, and a rougher surrogate would have too few of them accepted. */
    static final double ROUGHEST_FOR_TRAJECTORIES = 1.5;

    private static final int FEWEST_FREE_SWEEPS = 2;
    private static final int MOST_FREE_SWEEPS = 100;

    /** Where corrections let all moves through, the free ones get at least so many sweeps. */
    private static final int USUAL_FREE_SWEEPS = 4;

    private static final double MOST_RUNS = 3;

    private final Engine engine;
    private final Redraws redraws;
    private final List<CorrectedBlock> blocks = new ArrayList<>();
    private final int sweepsBesideBlocks;
    private final double historyChance;
    private final @Nullable HistorySweeps histories;
    private final @Nullable Trajectories trajectories;
    private final Step[] freeLocal;
    private final Step[] freeOthers;

    Corrections(
            Engine engine,
            List<Step> seen,
            Step[] free,
            Redraws redraws,
            Surrogates surrogates,
            ExactLikelihood exact,
            double roughness,
            @Nullable Trajectories trajectories,
            Supplier<Optional<Trajectory>> another) {
        this.trajectories = trajectories;
        this.engine = engine;
        freeLocal = Arrays.stream(free).filter(Trajectories::replace).toArray(Step[]::new);
        freeOthers =
                Arrays.stream(free).filter(step -> !Trajectories.replace(step)).toArray(Step[]::new);
        ChainState state = engine.state;
        Model model = state.model;
        List<Step> local = seen.stream()
                .filter(step -> HistorySweeps.takes(step.operator()))
                .toList();
        double localCost = Step.cost(local, state, surrogates);
        double freeCost = Step.cost(List.of(free), state, surrogates);
        historyChance = exact.drawsSubstitutions(state.values)
                ? HistorySweeps.chance(model, roughness, localCost + freeCost)
                : 0;
        boolean rough = historyChance == 1;
        this.redraws = redraws;
        Map<Reach, List<Step>> byReach = seen.stream()
                .filter(step -> !rough || !HistorySweeps.takes(step.operator()))
                .collect(Collectors.groupingBy(
                        step -> joined(step.operator().reach(), model), LinkedHashMap::new, Collectors.toList()));
        byReach.forEach((reach, own) -> blocks.add(new CorrectedBlock(
                reach.clock() + " " + reach.partition(),
                engine,
                surrogates,
                exact,
                reach,
                own,
                step -> 1,
                Step.cost(own, state, surrogates))));
        if (trajectories != null && !rough) {
            blocks.forEach(block -> block.giveWayTo(trajectories));
        }
        double exactCost = blocks.stream().mapToDouble(block -> block.exactCost).sum();
        // Histories that are always drawn have free sweeps of their own.
        sweepsBesideBlocks =
                rough ? 0 : (int) Math.max(USUAL_FREE_SWEEPS, Math.min(MOST_FREE_SWEEPS, exactCost / freeCost));
        histories = historyChance > 0
                ? new HistorySweeps(
                        engine,
                        surrogates,
                        exact,
                        local,
                        free,
                        localCost + freeCost,
                        rough ? another.get() : Optional.empty())
                : null;
        if (rough) {
            blocks.add(new CorrectedBlock(
                    "beside histories",
                    engine,
                    surrogates,
                    exact,
                    Reach.ALL,
                    local,
                    requireNonNull(histories)::need,
                    localCost));
        }
    }

    /** The reach of the block that takes a move. */
    private static Reach joined(Reach own, Model model) {
        long sharing = model.partitions().stream()
                .filter(partition -> own.coversClock(partition.clock()))
                .count();
        return own.partition() >= 0 && sharing > Redraws.MOST_JOINT_PARTITIONS
                ? own
                : sharing == model.partitions().size() ? Reach.ALL : Reach.ofClock(own.clock());
    }

    /** Roughly the nanoseconds of exact likelihoods and histories that go with each sweep. */
    double exactCostPerSweep() {
        return (blocks.stream().mapToDouble(block -> block.exactCost).sum()
                        + historyChance * HistorySweeps.cost(engine.state.model))
                / USUAL_FREE_SWEEPS;
    }

    void pace(SlowParameters parameters) {
        blocks.forEach(block -> block.pace(parameters));
        redraws.pace(parameters);
        if (histories != null) {
            histories.slowClocks.pace(parameters);
        }
    }

    void iterate(RandomGenerator random, boolean tuning) {
        if (histories != null && random.nextDouble() < historyChance) {
            histories.run(random, tuning);
        }
        double share = 1;
        for (CorrectedBlock block : blocks) {
            // Redraws cost several likelihoods, so a block beside them can afford to make up for its share.
            double runs = redraws.isEmpty() || !block.movesAges ? 1 : Math.min(MOST_RUNS, 1 / block.part());
            for (int left = runs == 1 ? 1 : (int) (runs + random.nextDouble()); left > 0; left--) {
                block.run(random, tuning);
            }
            share = block.movesAges ? Math.min(share, block.part()) : share;
        }
        boolean moved = redraws.run(random, tuning);
        for (CorrectedBlock block : blocks) {
            moved |= block.runExactly(random, tuning);
        }
        if (moved) {
            engine.likelihood.refresh(engine.state);
        }
        // The free moves soon exhaust what a small change of the lengths allows.
        double sweeps = Math.max(FEWEST_FREE_SWEEPS, share * sweepsBesideBlocks);
        double kept = trajectories == null || isOnHistories() ? sweeps : sweeps * trajectories.share((int) sweeps);
        int rounds = (int) Math.ceil(Math.max(FEWEST_FREE_SWEEPS, kept));
        for (int round = 0; round < rounds; round++) {
            engine.sweep(freeLocal, sweeps / rounds, kept / sweeps, false, random, tuning);
            engine.sweep(freeOthers, false, random, tuning);
        }
    }

    boolean isOnHistories() {
        return historyChance == 1;
    }

    Stream<Tuned> tuned() {
        return Stream.concat(
                Stream.ofNullable(histories).flatMap(HistorySweeps::tuned),
                blocks.stream()
                        .map(block -> new Tuned("share of block " + block.name, "exact correction", block.share)));
    }

    OptionalDouble leastShare() {
        return blocks.stream().mapToDouble(CorrectedBlock::part).min();
    }
}
