package org.varve.inference.moves;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.model.Ridge;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.outline.Outlines;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;

/**
 * Outlines of the posterior of a partition's {@link PartitionVariables} on one tree. A draw from them does with one likelihood
 * what random walks do with some tens. See "Likenesses" in docs/methods.md.
 *
 * @param start the variables where the fit began, which set the order of the {@link Sticks}
 */
record PartitionLikeness(double[] start, Outlines outlines) {
    /** The fit takes several times the square of this in likelihoods. */
    private static final int MOST_VARIABLES = 32;

    /** Saturation gives a rate matrix several peaks. The search has a start for each so many substitutions on a mean branch. */
    private static final double LENGTH_PER_START = 0.01;

    private static final int MOST_STARTS = 12;

    /** The state is left as it was. {@code proceed} may stop the work. */
    static Optional<PartitionLikeness> fit(
            ChainState state,
            PartitionVariables variables,
            Likelihood exact,
            Reach reach,
            RandomGenerator random,
            Runnable proceed) {
        double[] start = variables.read(state);
        if (start.length > MOST_VARIABLES) {
            return Optional.empty();
        }
        List<Sticks> sticks = variables.sticks(start);
        LogPrior prior = new LogPrior(state, List.of());
        ToDoubleFunction<double[]> logDensity = point -> {
            proceed.run();
            double rise = move(state, variables, ratios(point, sticks));
            rise += rise > Move.REJECT ? prior.update() : 0;
            rise += rise > Move.REJECT ? exact.rise(state, reach) : 0;
            state.journal.rollBack(0);
            return Double.isFinite(rise) ? rise : Move.REJECT;
        };
        return Outlines.of(logDensity, odds(start, sticks), starts(state, start, sticks), random)
                .map(outlines -> new PartitionLikeness(start, outlines));
    }

    private static int starts(ChainState state, double[] variables, List<Sticks> sticks) {
        double meanLength = Math.exp(variables[variables.length - 1]) / state.tree.nodes();
        return sticks.isEmpty() ? 0 : (int) Math.min(MOST_STARTS, meanLength / LENGTH_PER_START);
    }

    /** Takes a state to the peak with the greatest mass. */
    void settle(ChainState state, PartitionVariables variables) {
        move(state, variables, ratios(outlines.peak(), variables.sticks(start)));
        state.journal.commit();
    }

    /** Fossils that hang from the tree follow it in the same way each time, so that the density is smooth. */
    private static double move(ChainState state, PartitionVariables variables, double[] to) {
        state.changes.clear();
        return Operators.followed(state, (now, step, any) -> variables.move(now, variables.read(now), to, any))
                .apply(state, 0, new SplittableRandom(0));
    }

    private static double[] odds(double[] variables, List<Sticks> sticks) {
        double[] point = variables.clone();
        sticks.forEach(simplex -> simplex.toOdds(point));
        return point;
    }

    private static double[] ratios(double[] point, List<Sticks> sticks) {
        double[] variables = point.clone();
        sticks.forEach(simplex -> simplex.toRatios(variables));
        return variables;
    }

    /** The size of its step is the share of an outline's distances that it draws anew. */
    Move redraw(PartitionVariables variables) {
        return proposing(variables, (point, step, random) -> outlines.redraw(point, Math.abs(step), random));
    }

    Move walk(PartitionVariables variables) {
        return proposing(variables, (point, step, random) -> {
            outlines.walk(point, step, random);
            return 0;
        });
    }

    private Move proposing(PartitionVariables variables, Ridge.Flow onOdds) {
        List<Sticks> sticks = variables.sticks(start);
        return (state, step, random) -> {
            double[] from = variables.read(state);
            double[] point = odds(from, sticks);
            return onOdds.apply(point, step, random) + variables.move(state, from, ratios(point, sticks), random);
        };
    }

    double[] save() {
        return Stream.of(new double[] {start.length}, start, outlines.save())
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    static PartitionLikeness load(double[] saved) {
        int end = 1 + (int) saved[0];
        return new PartitionLikeness(
                Arrays.copyOfRange(saved, 1, end), Outlines.load(Arrays.copyOfRange(saved, end, saved.length)));
    }
}
