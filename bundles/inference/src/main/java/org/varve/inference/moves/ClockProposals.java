package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.api.model.GammaRates;
import org.varve.api.model.RateDensity;
import org.varve.inference.state.ChainState;
import org.varve.statistics.LogGamma;

/**
 * Proposals of lengths from gamma rates that spread as the clock's do. Under white noise they are the clock's own densities, so
 * the prior takes them all. Densities are those of log lengths. See "Moving fossils" in docs/methods.md.
 */
final class ClockProposals {
    private ClockProposals() {}

    /** A gamma clock's own shape or, for any other, the one whose log has about the same standard deviation. */
    static double shapeOver(ChainState state, int clock, double duration) {
        RateDensity density = state.rateDensity(clock);
        if (density instanceof GammaRates gamma) {
            return gamma.shape(duration);
        }
        double sd = Math.max(1e-4, atScore(state, clock, duration, 0.5) - atScore(state, clock, duration, -0.5));
        return (1 + Math.sqrt(1 + 4 * sd * sd)) / (2 * sd * sd);
    }

    private static double shape(ChainState state, int clock, int branch) {
        return shapeOver(state, clock, state.duration(branch));
    }

    private static double atScore(ChainState state, int clock, double duration, double score) {
        RateDensity.Fork fork = new RateDensity.Fork();
        fork.logRateAbove = state.logRate(clock, state.tree.root());
        fork.durationAbove = duration;
        fork.leftDuration = duration;
        fork.rightDuration = duration;
        fork.left = score;
        state.rateDensity(clock).realise(fork);
        return fork.left;
    }

    /** The log of the expected length: at the mean rate or, where rates are inherited, at a neighbour's. */
    private static double centre(ChainState state, int clock, int branch, int neighbour) {
        return state.logDurations[branch]
                + state.logRate(clock, state.rateDensity(clock).dependsOnBranchAbove() ? neighbour : state.tree.root());
    }

    /** Gives a branch a new length, and returns its density. */
    static double draw(ChainState state, int clock, int branch, int neighbour, RandomGenerator random) {
        double shape = shape(state, clock, branch);
        double deviation = LogGamma.draw(shape, random);
        state.setLogLength(clock, branch, centre(state, clock, branch, neighbour) + deviation);
        return LogGamma.logDensity(shape, deviation);
    }

    static double logDensity(ChainState state, int clock, int branch, int neighbour) {
        return LogGamma.logDensity(
                shape(state, clock, branch), state.logLengths[clock][branch] - centre(state, clock, branch, neighbour));
    }

    /** Shares the lower branch's length with the upper one, as two such rates would, and returns the density of that. */
    static double cut(ChainState state, int clock, int lower, int upper, RandomGenerator random) {
        double logOdds = state.logDurations[lower]
                + LogGamma.draw(shape(state, clock, lower), random)
                - state.logDurations[upper]
                - LogGamma.draw(shape(state, clock, upper), random);
        double whole = state.logLengths[clock][lower];
        state.setLogLength(clock, lower, whole - LengthMoves.logSum(0, -logOdds));
        state.setLogLength(clock, upper, whole - LengthMoves.logSum(0, logOdds));
        return logCutDensity(state, clock, lower, upper);
    }

    /** The log of the ratio of two gammas with one scale has a beta density in the logit. */
    static double logCutDensity(ChainState state, int clock, int lower, int upper) {
        double a = shape(state, clock, lower);
        double b = shape(state, clock, upper);
        double logit = state.logRate(clock, lower) - state.logRate(clock, upper) + Math.log(a / b);
        return -a * LengthMoves.logSum(0, -logit)
                - b * LengthMoves.logSum(0, logit)
                + LogGamma.logGamma(a + b)
                - LogGamma.logGamma(a)
                - LogGamma.logGamma(b);
    }
}
