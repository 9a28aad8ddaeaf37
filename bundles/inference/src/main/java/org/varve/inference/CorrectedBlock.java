package org.varve.inference;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.varve.api.model.DatingModel;
import org.varve.api.model.Partition;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Surrogate;
import org.varve.inference.state.ChainState;

/**
 * Moves that change the likelihood of the same partitions. Many of them run on the surrogate, and one exact
 * evaluation then accepts or rejects them all, by the change in exact/surrogate. Their sequence is reversible for the
 * surrogate posterior, so the exact posterior is kept (Liu 2001, the surrogate transition method).
 */
final class CorrectedBlock {
    private static final double TARGET = 0.5;
    private static final int MOST_PASSES = 8;

    /** The share of the block's moves that take part. It falls when the surrogate is too rough for all at once. */
    final Tuner reach;

    private final Engine engine;
    private final ExactLikelihood exact;
    private final double[] logLikelihoods;
    private final int[] partitions;
    private final Step[] steps;
    private final Step[] chosen;

    /** The moves of substitution parameters, whose likelihood often levels off where the surrogate keeps falling. */
    private final Step[] parameterSteps;

    private final Surrogate[] surrogates;
    /** How many passes over all the moves cost as much as the exact evaluation. */
    private final double affordablePasses;

    private final double unguidedSteps;

    CorrectedBlock(Engine engine, ExactLikelihood exact, double[] logLikelihoods, int[] partitions, Step[] steps) {
        this.engine = engine;
        this.exact = exact;
        this.logLikelihoods = logLikelihoods;
        this.partitions = partitions;
        this.steps = steps;
        chosen = new Step[steps.length];
        parameterSteps = Arrays.stream(steps)
                .filter(step -> step.move().footprint().clocks().length == 0
                        || step.move().partition() >= 0)
                .toArray(Step[]::new);
        surrogates = Arrays.stream(steps)
                .flatMap(step -> Arrays.stream(step.surrogates()))
                .distinct()
                .toArray(Surrogate[]::new);
        reach = new Tuner(1, TARGET, 1.0 / steps.length, 1);
        double exactCost = exactCost(engine.state.model, partitions);
        affordablePasses =
                exactCost / Arrays.stream(steps).mapToDouble(Step::cost).sum();
        // Small data sets have the roughest surrogates, and the cheapest exact steps.
        unguidedSteps = Math.max(0.05, Math.min(steps.length, 40_000 / exactCost));
    }

    /** Roughly the nanoseconds of one exact evaluation, by a fixed rule. */
    static double exactCost(DatingModel model, int[] partitions) {
        double cost = 0;
        for (int index : partitions) {
            Partition partition = model.partitions().get(index);
            double states = partition.patterns().alphabet().states();
            double perTip = partition.patterns().count() * 0.08 * states * states + 8 * states * states * states;
            cost += 5000 + model.topology().tips() * Math.ceil(partition.model().categories() / 4.0) * perTip;
        }
        return cost;
    }

    void run(RandomGenerator random, boolean tuning) {
        int count = 0;
        for (Step step : steps) {
            if (reach.size() == 1 || random.nextDouble() < reach.size()) {
                chosen[count++] = step;
            }
        }
        if (count > 0) {
            int passes = (int) Math.max(2, Math.min(MOST_PASSES, affordablePasses / reach.size()));
            reach.record(correct(count, passes, true, random, tuning), tuning);
        }
        // Steps that ignore the surrogate reach the tails where it is too low.
        for (int left = (int) (unguidedSteps + random.nextDouble()); left > 0; left--) {
            Step[] pool = parameterSteps.length > 0 && random.nextBoolean() ? parameterSteps : steps;
            chosen[0] = pool[random.nextInt(pool.length)];
            correct(1, 1, false, random, tuning);
        }
    }

    private boolean correct(int count, int repeats, boolean guided, RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        double logRatio = 0;
        for (Surrogate surrogate : surrogates) {
            surrogate.save();
            logRatio += surrogate.value();
        }
        // A fixed order is not reversible, but an even choice between it and its reverse is.
        boolean forward = random.nextBoolean();
        boolean moved = false;
        for (int pass = 0; pass < repeats; pass++) {
            for (int i = 0; i < count; i++) {
                Step step = chosen[forward ? i : count - 1 - i];
                boolean accepted = engine.step(step, guided, random);
                moved |= accepted;
                if (guided) {
                    step.tuner().record(accepted, tuning);
                }
            }
        }
        for (Surrogate surrogate : surrogates) {
            logRatio -= surrogate.value();
        }
        logRatio = guided ? logRatio : 0;
        double[] fresh = moved ? exact.of(partitions, state) : new double[0];
        for (int i = 0; i < fresh.length; i++) {
            logRatio += state.journal.replace(logLikelihoods, partitions[i], fresh[i]);
        }
        boolean accepted = Metropolis.accepts(logRatio, random);
        if (accepted) {
            state.journal.commit();
        } else {
            state.journal.rollBack(0);
            for (Surrogate surrogate : surrogates) {
                surrogate.restore();
                // Only its own clock's moves, which it sees, can have changed a clock's parameters.
                state.rebindClock(surrogate.axes().clock());
            }
            state.rebindAgePrior();
        }
        return accepted;
    }
}
