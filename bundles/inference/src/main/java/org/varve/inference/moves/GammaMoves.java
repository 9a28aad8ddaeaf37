package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.api.model.GammaRates;
import org.varve.inference.state.ChainState;
import org.varve.statistics.LogGamma;

/**
 * Moves for gamma rates. Below the shape 1 a length is either all but 0, anywhere on a vast range of logs, or of a size
 * that the data can see, and small steps neither cross that range nor leave it. See "Gamma rates" in docs/methods.md.
 */
final class GammaMoves {
    /** The shape at which most draws of a length are of a size that data can see. */
    private static final double VISIBLE_SHAPE = 0.3;

    private GammaMoves() {}

    /** Whether the clock's rates are gamma, with shapes that short branches bring near 0. */
    static boolean areNeeded(ChainState state, int clock) {
        return state.isRelaxed() && state.rateDensity(clock) instanceof GammaRates rates && rates.shape(0) < 1;
    }

    private static boolean isSkewed(ChainState state, GammaRates rates, int branch) {
        return state.hasLength(branch) && state.duration(branch) > 0 && rates.shape(state.duration(branch)) < 1;
    }

    /** A length drawn from the clock, in half of the tries as if the branch were long enough for a visible one. */
    static double redraw(ChainState state, int clock, int branch, RandomGenerator random) {
        GammaRates rates = (GammaRates) state.rateDensity(clock);
        if (!isSkewed(state, rates, branch)) {
            return Move.SKIP;
        }
        double own = state.duration(branch);
        double longer = own * Math.max(1, VISIBLE_SHAPE / rates.shape(own));
        double chosen = random.nextBoolean() ? own : longer;
        double before = state.logLengths[clock][branch];
        double after = rates.draw(chosen, random) + Math.log(chosen);
        state.setLogLength(clock, branch, after);
        return logMixture(rates, before, own, longer) - logMixture(rates, after, own, longer);
    }

    private static double logMixture(GammaRates rates, double logLength, double own, double longer) {
        return LengthMoves.logSum(
                rates.logDensity(logLength - Math.log(own), own),
                rates.logDensity(logLength - Math.log(longer), longer));
    }

    /** Divides the sum of two lengths anew by the beta density of their shapes, which for white noise is a Gibbs step. */
    static double divide(ChainState state, int clock, int first, int second, RandomGenerator random) {
        GammaRates rates = (GammaRates) state.rateDensity(clock);
        if (!(isSkewed(state, rates, first) || isSkewed(state, rates, second))
                || state.duration(first) * state.duration(second) == 0) {
            return Move.SKIP;
        }
        double[] logLengths = state.logLengths[clock];
        double a = rates.shape(state.duration(first));
        double b = rates.shape(state.duration(second));
        double x = LogGamma.draw(a, random) + Math.log(a);
        double y = LogGamma.draw(b, random) + Math.log(b);
        double shift = LengthMoves.logSum(logLengths[first], logLengths[second]) - LengthMoves.logSum(x, y);
        double logRatio = a * (logLengths[first] - x - shift) + b * (logLengths[second] - y - shift);
        state.setLogLength(clock, first, x + shift);
        state.setLogLength(clock, second, y + shift);
        return logRatio;
    }

    /**
     * Moves a clock's parameter, and stretches each log rate about the log mean as its spread changes. It stands in for
     * {@link LengthMoves#keepingScores}, since each exact gamma score costs a search.
     */
    static Move keepingSpreads(int clock, Direction parameter) {
        return (state, step, random) -> {
            GammaRates before = (GammaRates) state.rateDensity(clock);
            if (!parameter.follow(state, step)) {
                return Move.REJECT;
            }
            GammaRates after = (GammaRates) state.rateDensity(clock);
            double logMean = state.logRate(clock, state.tree.root());
            double logJacobian = 0;
            for (int branch = 0; branch < state.ages.length; branch++) {
                if (state.hasLength(branch) && state.duration(branch) > 0) {
                    double stretch = LogGamma.roughSpread(after.shape(state.duration(branch)))
                            / LogGamma.roughSpread(before.shape(state.duration(branch)));
                    double deviation = state.logRate(clock, branch) - logMean;
                    state.setLogLength(clock, branch, state.logLengths[clock][branch] + (stretch - 1) * deviation);
                    logJacobian += Math.log(stretch);
                }
            }
            return logJacobian;
        };
    }
}
