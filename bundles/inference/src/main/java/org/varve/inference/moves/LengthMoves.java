package org.varve.inference.moves;

import org.varve.api.model.RateDensity;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** Moves of branch lengths. See "Lengths" in docs/methods.md. */
public final class LengthMoves {
    private LengthMoves() {}

    static Move.Local scale(int clock) {
        return (state, branch, step) -> {
            if (!state.hasLength(branch)) {
                return Move.SKIP;
            }
            state.setLogLength(clock, branch, state.logLengths[clock][branch] + step);
            return 0;
        };
    }

    /** A step in the square root, on which scale sequences say equally much about every branch. */
    static Move.Local walk(int clock) {
        return (state, branch, step) -> {
            if (!state.hasLength(branch)) {
                return Move.SKIP;
            }
            double before = state.logLengths[clock][branch] / 2;
            double after = Math.log(Math.abs(Math.exp(before) + step));
            state.setLogLength(clock, branch, 2 * after);
            return before - after;
        };
    }

    /** All of a clock's lengths, with parameters such as its mean rate. Under a strict clock, the lengths follow that rate. */
    static Move all(int clock, Direction along) {
        return (state, step, random) -> {
            for (int branch = 0; state.hasFreeLengths() && branch < state.ages.length; branch++) {
                if (state.hasLength(branch)) {
                    state.setLogLength(clock, branch, state.logLengths[clock][branch] + step);
                }
            }
            return along.apply(state, step, random);
        };
    }

    /** Each of a clock's lengths by its own weight, with parameters. */
    static Move weighted(int clock, double[] weights, Direction along) {
        return (state, step, random) -> {
            for (int branch = 0; branch < weights.length; branch++) {
                if (state.hasLength(branch)) {
                    state.setLogLength(clock, branch, state.logLengths[clock][branch] + weights[branch] * step);
                }
            }
            return along.apply(state, step, random);
        };
    }

    /** Shifts the log ratio of two branches on one unrooted edge. Their sum stays, which is all that the likelihood sees. */
    static double slide(ChainState state, int clock, int first, int second, double step) {
        if (state.tips.isAncestor(first) || state.tips.isAncestor(second)) {
            return Move.SKIP;
        }
        double[] logLengths = state.logLengths[clock];
        double logRatio = logLengths[first] - logLengths[second];
        double shrink = logSum(logRatio + step, 0) - logSum(logRatio, 0);
        state.setLogLength(clock, first, logLengths[first] + step - shrink);
        state.setLogLength(clock, second, logLengths[second] - shrink);
        return 0;
    }

    /**
     * Moves a clock's parameter and carries the rates along, so that their standard scores stay. This crosses the funnel
     * in which a small σ and equal rates hold each other in place. The Jacobian is the rates' old density over their new one.
     */
    static Move keepingScores(int clock, Direction parameter, int nodes) {
        double[] scores = new double[nodes];
        return (state, step, random) -> {
            MutableTree tree = state.tree;
            double logJacobian = 0;
            RateDensity before = state.rateDensity(clock);
            for (int node = tree.tips; node < nodes; node++) {
                logJacobian += state.logRateDensity(clock, node);
                RateDensity.Fork fork = state.fork(clock, node);
                before.standardise(fork);
                scores[state.tips.firstLineage(node)] = fork.left;
                scores[tree.sibling(state.tips.firstLineage(node))] = fork.right;
            }
            if (!parameter.follow(state, step)) {
                return Move.REJECT;
            }
            RateDensity after = state.rateDensity(clock);
            for (int i = nodes - 1; i >= 0; i--) {
                int node = tree.order[i];
                if (!tree.isTip(node)) {
                    int left = state.tips.firstLineage(node);
                    int right = tree.sibling(left);
                    RateDensity.Fork fork = state.fork(clock, node);
                    fork.left = scores[left];
                    fork.right = scores[right];
                    after.realise(fork);
                    state.setLogLength(clock, left, fork.left + state.logDurations[left]);
                    state.setLogLength(clock, right, fork.right + state.logDurations[right]);
                    logJacobian -= state.logRateDensity(clock, node);
                }
            }
            return logJacobian;
        };
    }

    /** ln(e^a + e^b), where one of them may be minus infinity. */
    static double logSum(double a, double b) {
        return Math.max(a, b) + Math.log(1 + Math.exp(-Math.abs(a - b)));
    }
}
