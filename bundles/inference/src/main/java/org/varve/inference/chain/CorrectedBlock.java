package org.varve.inference.chain;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Partition;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Metropolis;

/**
 * Moves that change the likelihood of the same partitions. Many of them run on the surrogate, and one exact
 * evaluation then accepts or rejects them all, by the change in exact/surrogate. Their sequence is reversible for the
 * surrogate posterior, so the exact posterior is kept. See "The corrected surrogate" in docs/methods.md.
 */
final class CorrectedBlock {
    /** Share times acceptance peaks at 0.23 for a normal error. Real errors have heavier tails. */
    private static final double TARGET = 0.35;

    /** Each degree of a role's deference lowers its part by the share, but by no more than this. */
    private static final double LEAST_FACTOR = 0.1;

    private static final int FEWEST_PASSES = 3;
    private static final int MOST_PASSES = 12;

    /** Between these shares, moves that touch every edge go over to exact steps. */
    private static final double TRUSTED_SHARE = 0.9;

    private static final double DOUBTED_SHARE = 0.6;

    /** The tuned share may rise to this, and then counts as 1. So a chance run of refusals does not slow a block that could have all its moves. */
    private static final double RESERVE = 2;

    /** The share of the block's foremost moves that take part. It falls when the surrogate is too rough for all at once. */
    final Tuner share;

    final String name;
    final Reach reach;
    final boolean movesAges;

    /** Roughly the nanoseconds of one exact evaluation, by a fixed rule. */
    final double exactCost;

    private final Engine engine;
    private final Surrogates surrogates;
    private final WholeTrees whole;
    private final ExactSteps exactSteps;
    private final boolean isGlobal;

    private final Step[] steps;
    private final Laps laps = new Laps();
    private Step[] chosen;
    private @Nullable Trajectories trajectories;

    /** The share of its weight that a step has here, beside what other parts of an iteration do for it. */
    private final ToDoubleFunction<Step> need;

    private final int leastDeference;

    /** How many passes over all the moves cost as much as the exact evaluation. */
    private final double affordablePasses;

    CorrectedBlock(
            String name,
            Engine engine,
            Surrogates surrogates,
            ExactLikelihood exact,
            Reach reach,
            List<Step> own,
            ToDoubleFunction<Step> need,
            double sweepCost) {
        this.need = need;
        this.name = name;
        this.engine = engine;
        this.surrogates = surrogates;
        whole = new WholeTrees(exact);

        this.reach = reach;
        List<Partition> all = engine.state.model.partitions();

        steps = own.toArray(Step[]::new);
        chosen = new Step[steps.length];
        movesAges = own.stream().anyMatch(step -> step.operator().role() == Operator.Role.AGE);
        isGlobal = own.stream().noneMatch(step -> HistorySweeps.takes(step.operator()));
        leastDeference = own.stream()
                .mapToInt(step -> step.operator().role().deference())
                .min()
                .orElseThrow();
        share = new Tuner(1, TARGET, 1.0 / steps.length, RESERVE);
        exactCost = IntStream.range(0, all.size())
                .filter(index -> reach.covers(index, all.get(index)))
                .mapToDouble(index -> exactCost(all.get(index)))
                .sum();
        affordablePasses = exactCost / sweepCost;
        exactSteps = new ExactSteps(engine, exact, own, exactCost);
    }

    static double exactCost(Partition partition) {
        double states = partition.patterns().typicalStates();
        double pruning = partition.model().kind() == ProcessKind.SITE_PROFILES ? 8 : 1;
        double perTip = pruning * partition.patterns().count() * 0.02 * states * states + 2 * states * states * states;
        return 5000
                + partition.patterns().taxa() * Math.max(1, partition.model().categories() / 4.0) * perTip;
    }

    /** Its local moves give way. The block that reaches all partitions runs the trajectories. */
    void giveWayTo(Trajectories chosenTrajectories) {
        trajectories = chosenTrajectories;
    }

    /** The share in force. */
    double part() {
        return Math.min(1, share.size());
    }

    void run(RandomGenerator random, boolean tuning) {
        int count = 0;
        double factor = Math.max(LEAST_FACTOR, part());
        double[] shares = {part(), part() * factor, part() * factor * factor};
        int passes = (int) Math.max(FEWEST_PASSES, Math.min(MOST_PASSES, affordablePasses / part()));
        Trajectories inPlace =
                trajectories != null && random.nextDouble() < trajectories.chance(passes, affordablePasses)
                        ? trajectories
                        : null;
        double ofLocal = inPlace == null ? 1 : inPlace.share(passes);
        laps.start(steps, 1);
        while (laps.hasNext()) {
            Step step = laps.next();
            if (step.tries(
                            laps.share()
                                    * need.applyAsDouble(step)
                                    * (laps.isFirst() && Trajectories.replace(step) ? ofLocal : 1)
                                    * shares[step.operator().role().deference() - leastDeference],
                            random)
                    > 0) {
                chosen = count < chosen.length ? chosen : Arrays.copyOf(chosen, 2 * count);
                chosen[count++] = step;
            }
        }

        double tries =
                inPlace != null && reach.equals(Reach.ALL) && random.nextDouble() < part() ? inPlace.tries(passes) : 0;
        if (count + tries > 0 && (tuning || random.nextDouble() >= doubt())) {
            share.record(correct(count, passes, tries, random, tuning), tuning);
        }
    }

    /**
     * How far the surrogate fails a block of moves that each touch every edge, from 0 to 1. Its small errors on the edges add up along
     * such a move, and a lower share then only leaves out the moves that spoil the correction, so that those never succeed.
     */
    private double doubt() {
        return isGlobal ? Math.max(0, Math.min(1, (TRUSTED_SHARE - part()) / (TRUSTED_SHARE - DOUBTED_SHARE))) : 0;
    }

    /** Whether any step was accepted, which leaves the surrogate behind. */
    boolean runExactly(RandomGenerator random, boolean tuning) {
        return exactSteps.run(doubt(), share.effort.now(), random, tuning);
    }

    /** The effort of the block's own tuner is that of its exact steps. */
    void pace(SlowParameters parameters) {
        parameters.ofExactSteps(List.of(steps), share.effort);
    }

    /** Tries so many trajectories, on average. */
    private boolean follow(double tries, RandomGenerator random, boolean tuning) {
        boolean moved = false;
        if (trajectories != null) {
            for (int left = trajectories.step.tries(tries, random); left > 0; left--) {
                moved |= trajectories.attempt(engine, random, tuning);
            }
        }
        return moved;
    }

    private boolean correct(int count, int repeats, double tries, RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        surrogates.keep(state.journal, reach);
        double before = surrogates.value(state);
        // A fixed order is not reversible, but an even choice between it and its reverse is.
        boolean forward = random.nextBoolean();
        boolean moved = false;
        for (int pass = 0; pass < repeats; pass++) {
            moved |= forward && follow(tries / repeats, random, tuning);
            for (int i = 0; i < count; i++) {
                moved |= engine.step(chosen[forward ? i : count - 1 - i], true, random, tuning);
            }
            moved |= !forward && follow(tries / repeats, random, tuning);
        }
        double logRatio = before - surrogates.value(state);
        logRatio += moved ? whole.rise(state, reach) : 0;

        boolean accepted = Metropolis.accepts(logRatio, random);
        if (accepted) {
            state.journal.commit();
        } else {
            state.journal.rollBack(0);
        }
        return accepted;
    }
}
