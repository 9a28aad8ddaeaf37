package org.varve.inference.prior;

import org.varve.inference.state.ChainState;

/** The factor of the relative ages: 1 where they all hold, and 0 elsewhere. */
final class RelativeAgePrior {
    private RelativeAgePrior() {}

    static double logFactor(ChainState state) {
        int[] nodes = state.placement.nodes;
        for (int k = state.placement.firstRelative; k < nodes.length; k += 2) {
            if (!(state.ages[nodes[k]] > state.ages[nodes[k + 1]])) {
                return Double.NEGATIVE_INFINITY;
            }
        }
        return 0;
    }
}
