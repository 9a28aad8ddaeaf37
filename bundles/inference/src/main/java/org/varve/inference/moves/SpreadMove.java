package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.api.model.RateDensity;
import org.varve.inference.state.ChainState;

/**
 * Moves a parameter of a clock with independent rates, on a tree without fossils. A rate that the sequences hardly see keeps its standard score, and one that
 * they hold stays as it is (Papaspiliopoulos et al. 2007). See "Lengths" in docs/methods.md.
 */
final class SpreadMove implements Move {
    /** The curvature of the log likelihood along a branch's log length. It must not depend on the rates or on the parameter. */
    interface Information {
        double of(ChainState state, int branch);
    }

    private final int clock;
    private final Direction parameter;
    private final Information information;
    private final double[] before = new double[4];
    private final double[] after = new double[4];

    SpreadMove(int clock, Direction parameter, Information information) {
        this.clock = clock;
        this.parameter = parameter;
        this.information = information;
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        RateDensity old = state.rateDensity(clock);
        if (!parameter.follow(state, step)) {
            return REJECT;
        }
        double logMean = state.logRate(clock, state.tree.root());
        double logJacobian = 0;
        for (int node = state.tree.tips; node < state.ages.length; node++) {
            RateDensity.Fork fork = state.fork(clock, node);
            measure(old, fork, before);
            measure(state.rateDensity(clock), fork, after);
            for (int side = 0; side < 2; side++) {
                int branch = (side == 0 ? state.tree.left : state.tree.right)[node];
                double share = 1
                        / (1
                                + state.likelihoodPower
                                        * information.of(state, branch)
                                        * before[2 + side]
                                        * after[2 + side]);
                double logStretch = share * Math.log(after[2 + side] / before[2 + side]);
                double distance = state.logRate(clock, branch) - logMean - share * (before[side] - logMean);
                state.setLogLength(
                        clock,
                        branch,
                        state.logDurations[branch]
                                + logMean
                                + share * (after[side] - logMean)
                                + distance * Math.exp(logStretch));
                logJacobian += logStretch;
            }
        }
        return Double.isFinite(logJacobian) ? logJacobian : REJECT;
    }

    /** The two log rates at the score 0, and then their rises to the score 1. */
    private static void measure(RateDensity density, RateDensity.Fork fork, double[] out) {
        for (int score = 0; score < 2; score++) {
            fork.left = score;
            fork.right = score;
            density.realise(fork);
            out[2 * score] = score == 0 ? fork.left : fork.left - out[0];
            out[2 * score + 1] = score == 0 ? fork.right : fork.right - out[1];
        }
    }
}
