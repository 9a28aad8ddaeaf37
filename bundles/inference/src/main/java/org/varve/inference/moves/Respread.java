package org.varve.inference.moves;

import org.varve.api.model.RateDensity;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
import org.varve.phylo.Topology;

/**
 * Moves a clock's parameter and carries the rates along, so that their standard scores stay. This crosses the funnel
 * in which a small σ and equal rates hold each other in place.
 */
final class Respread implements Move {
    private final String name;
    private final int clock;
    private final int coordinate;
    private final Footprint footprint;
    private final double[] scores;

    Respread(ChainState state, int clock, int parameter) {
        name = state.space.parameter(parameter).name() + ", scores fixed";
        this.clock = clock;
        coordinate = state.space.coordinatesOf(parameter)[clock];
        footprint = new Footprint(
                Footprint.NONE,
                new int[] {parameter},
                false,
                new int[] {clock},
                Footprint.allForks(state.topology),
                Footprint.allBranches(state.topology));
        scores = new double[state.topology.nodes()];
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Footprint footprint() {
        return footprint;
    }

    /** Both sets of rates map to the same scores, so the Jacobian is the old density over the new. */
    @Override
    public double apply(ChainState state, double step) {
        Topology topology = state.topology;
        double logJacobian = 0;
        RateDensity before = state.rateDensity(clock);
        for (int node : footprint.forks()) {
            RateDensity.Fork fork = state.fork(clock, node);
            logJacobian += before.logDensity(fork);
            before.standardise(fork);
            scores[topology.left(node)] = fork.left;
            scores[topology.right(node)] = fork.right;
        }
        state.shift(state.coordinates, coordinate, step);
        if (!state.updateParameters(footprint)) {
            return Double.NEGATIVE_INFINITY;
        }
        RateDensity after = state.rateDensity(clock);
        for (int node = topology.root(); node >= topology.tips(); node--) {
            int left = topology.left(node);
            int right = topology.right(node);
            RateDensity.Fork fork = state.fork(clock, node);
            fork.left = scores[left];
            fork.right = scores[right];
            after.realise(fork);
            logJacobian -= after.logDensity(fork);
            state.journal.set(state.logLengths[clock], left, fork.left + state.logDurations[left]);
            state.journal.set(state.logLengths[clock], right, fork.right + state.logDurations[right]);
        }
        return logJacobian;
    }
}
