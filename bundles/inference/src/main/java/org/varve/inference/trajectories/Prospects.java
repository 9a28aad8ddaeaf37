package org.varve.inference.trajectories;

import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.model.LognormalRates;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.prior.AgePrior;
import org.varve.inference.state.ChainState;
import org.varve.phylo.UnrootedEdges;

/** What trajectories can be expected to gain over the local moves, judged at one state of a given tree of living taxa. */
public final class Prospects {
    /** The metric is dense. */
    private static final int MOST_TIPS = 1500;

    /** With fewer rates, a run is over before they have paid for compiling their code. */
    private static final int FEWEST_RATES = 100;

    /** About so many passes renew the ages where the rates are independent, or the sequences hold each. */
    private static final double LEAST_WORTH = 5;

    /** A tree prior with steps halves both the strides and the share that is accepted. */
    private static final double LEAST_WORTH_OVER_STEPS = 8;

    private Prospects() {}

    public static boolean areGood(ChainState state, List<Expansion> expansions) {
        return state.isRelaxed()
                && state.rateDensity(0) instanceof LognormalRates
                && state.tree.tips <= MOST_TIPS
                && expansions.size() * state.tree.root() >= FEWEST_RATES
                && (!AgePrior.densityAt(state).isCoupled() || worth(state, expansions) > LEAST_WORTH_OVER_STEPS);
    }

    /**
     * How many passes of the local moves do about as much as one trajectory. Brownian rates that the sequences hardly see are held by their
     * neighbours, so a clade's can only diffuse, the more slowly the smaller the sequences' share in each step is.
     */
    static double worth(ChainState state, List<Expansion> expansions) {
        if (!state.rateDensity(0).dependsOnBranchAbove()) {
            return LEAST_WORTH;
        }
        double share = expansions.stream()
                .flatMapToDouble(expansion ->
                        IntStream.range(0, state.tree.root()).mapToDouble(branch -> share(state, expansion, branch)))
                .average()
                .orElseThrow();
        return LEAST_WORTH / share;
    }

    private static double share(ChainState state, Expansion expansion, int branch) {
        UnrootedEdges edges = expansion.axes().edges();
        int edge = edges.edgeOf(branch);
        double variance = ((LognormalRates) state.rateDensity(expansion.axes().clock())).variance();
        double ratio = edge < 0
                ? 0
                : variance * state.duration(branch) * expansion.information(edge) / edges.branches(edge).length;
        return ratio / (1 + ratio);
    }
}
