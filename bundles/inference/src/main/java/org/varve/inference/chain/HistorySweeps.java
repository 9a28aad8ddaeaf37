package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Histories;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.trajectories.Trajectory;
import org.varve.phylo.Alphabet;

/**
 * Moves of ages and lengths on a drawn history of substitutions, where the surrogate is too rough to carry many at once. Drawing
 * the history and moving given it are both Gibbs steps, so nothing is corrected. See "Drawn histories" in docs/methods.md.
 */
final class HistorySweeps {
    /** A draw, with the block that follows it, costs about so many likelihoods. */
    private static final double LIKELIHOODS_PER_DRAW = 10;

    /** With twenty states, pruning is most of a draw. */
    private static final double LIKELIHOODS_PER_PROTEIN_DRAW = 4;

    /** A move needs the surrogate from where a history holds so many times the information that the sequences do, and wholly from twice that. */
    private static final double TOO_TIGHT = 3;

    /** A surrogate with less roughness than this needs no histories at all. */
    private static final double SMOOTH = 0.5;

    private static final double MOST_WORK_IN_CASE = 0.4;

    private static final int FEWEST_PASSES = 4;
    private static final int MOST_PASSES = 12;

    private final Engine engine;
    private final Histories histories;
    private final Surrogates surrogates;
    private final ExactLikelihood exact;

    /** For each step on the surrogate, the same move with its size on histories. */
    private final IdentityHashMap<Step, Step> twins = new IdentityHashMap<>();

    private final Step[] steps;
    private final Step[] free;
    private final int passes;
    private final @Nullable Trajectories trajectories;
    final SlowClocks slowClocks;

    /** {@code passCost} is that of a sweep of the moves, by a fixed rule. */
    HistorySweeps(
            Engine onSurrogate,
            Surrogates surrogates,
            ExactLikelihood exact,
            List<Step> seen,
            Step[] free,
            double passCost,
            Optional<Trajectory> trajectory) {
        Model model = onSurrogate.state.model;
        this.surrogates = surrogates;
        this.exact = exact;
        this.free = free;
        histories = new Histories(model, exact, surrogates.axes());
        engine = new Engine(onSurrogate, histories);
        seen.forEach(step -> twins.put(step, step.twin()));
        steps = seen.stream().map(twins::get).toArray(Step[]::new);
        passes = (int) Math.max(FEWEST_PASSES, Math.min(MOST_PASSES, cost(model) / passCost));
        List<Step> pass = Stream.of(steps, free).flatMap(Arrays::stream).toList();
        slowClocks = new SlowClocks(engine, histories, pass);
        trajectory.ifPresent(move -> move.follow(histories));
        trajectories =
                trajectory.map(move -> new Trajectories(move, pass, passCost)).orElse(null);
    }

    /** That of a draw. */
    static double cost(Model model) {
        return model.partitions().stream().mapToDouble(HistorySweeps::cost).sum();
    }

    static double cost(Partition partition) {
        return CorrectedBlock.exactCost(partition)
                * (partition.patterns().alphabet() == Alphabet.PROTEIN
                        ? LIKELIHOODS_PER_PROTEIN_DRAW
                        : LIKELIHOODS_PER_DRAW);
    }

    private static double exactCost(Model model) {
        return model.partitions().stream()
                .mapToDouble(CorrectedBlock::exactCost)
                .sum();
    }

    /**
     * The share of the iterations that draw a history. With an error of the SD s, the lengths are renewed by about 1 + 2.2 s²
     * corrections, or by two histories, and each takes a few passes. Where corrections are quicker, histories still get a part of the
     * work, since a corrected chain sticks wherever the surrogate is far too low.
     */
    static double chance(Model model, double roughness, double passCost) {
        double correction = exactCost(model) + FEWEST_PASSES * passCost;
        double history = cost(model) + FEWEST_PASSES * passCost;
        double variance = roughness * roughness;
        if ((1 + 2.2 * variance) * correction > 2 * history) {
            return 1;
        }
        return roughness < SMOOTH ? 0 : MOST_WORK_IN_CASE * Math.min(1, variance) * correction / history;
    }

    /** Whether a move is better made here. The others change substitution parameters, or all lengths alike, which a history holds tight. */
    static boolean takes(Operator operator) {
        return switch (operator.role()) {
            case SUBSTITUTION, REDRAW, WALK, GLOBAL, JUMP -> false;
            default -> true;
        };
    }

    Stream<Tuned> tuned() {
        return Stream.concat(
                Stream.concat(
                                Arrays.stream(steps),
                                Stream.ofNullable(trajectories).map(own -> own.step))
                        .map(HistorySweeps::tuned),
                slowClocks.tuned());
    }

    static Tuned tuned(Step onHistories) {
        Operator operator = onHistories.operator();
        return new Tuned(
                "step on histories of " + operator.id(), operator.kind() + ", on histories", onHistories.tuner());
    }

    /**
     * How much a move is still needed on the surrogate, from 0 to 1. A saturated edge's history fixes its length far more tightly
     * than the sequences do, and the squared ratio of the two tuned steps says by how much.
     */
    double need(Step onSurrogate) {
        double ratio = onSurrogate.tuner().size()
                / requireNonNull(twins.get(onSurrogate)).tuner().size();
        return onSurrogate.operator().role() == Operator.Role.LEAP
                ? 0
                : Math.max(0, Math.min(1, ratio * ratio / TOO_TIGHT - 1));
    }

    void run(RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        if (!histories.draw(state, random)) {
            return;
        }
        if (trajectories != null) {
            trajectories.run(passes, engine, random, tuning);
        } else {
            for (int pass = 0; pass < passes; pass++) {
                engine.sweep(steps, false, random, tuning);
                engine.sweep(free, false, random, tuning);
            }
        }
        slowClocks.run(random, tuning);
        histories.audit(state);
        surrogates.refresh(state);
        exact.renew(state);
    }
}
