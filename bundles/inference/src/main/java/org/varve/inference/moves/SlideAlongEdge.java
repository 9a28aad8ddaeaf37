package org.varve.inference.moves;

import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
import org.varve.phylo.Topology;

/**
 * Moves length between two branches of one unrooted edge, such as the two below the root. Their sum stays, which is
 * all that the likelihood sees, and their log ratio is shifted. In log lengths, the Jacobian is 1.
 */
record SlideAlongEdge(int clock, int first, int second, Footprint footprint) implements Move {
    SlideAlongEdge(Topology topology, int clock, int first, int second) {
        this(
                clock,
                first,
                second,
                new Footprint(
                        Footprint.NONE,
                        Footprint.NONE,
                        false,
                        new int[] {clock},
                        Footprint.forksAt(topology, first, second),
                        Footprint.NONE));
    }

    @Override
    public String name() {
        return "position on an edge";
    }

    @Override
    public double apply(ChainState state, double step) {
        double[] logLengths = state.logLengths[clock];
        double logRatio = logLengths[first] - logLengths[second];
        double shrink = logOnePlusExp(logRatio + step) - logOnePlusExp(logRatio);
        state.shift(logLengths, first, step - shrink);
        state.shift(logLengths, second, -shrink);
        return 0;
    }

    private static double logOnePlusExp(double x) {
        return Math.max(x, 0) + Math.log(1 + Math.exp(-Math.abs(x)));
    }
}
