package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.phylo.Topology;

/**
 * Felsenstein's pruning over one block of patterns, for one set of lanes and one thread. A node's partials are those at
 * the top of its branch, so a tip's are a table, and a repeat costs nothing.
 */
final class Pruning {
    private static final int WIDTH = Lanes.WIDTH;

    final Transitions transitions;

    /** Each pattern's likelihood in each lane, to be multiplied by 2 to the power of its exponent. */
    final double[] likelihoods;

    final long[] exponents;
    private final RepeatPlan plan;
    private final TipTables tips;
    private final int states;
    private final double[] product;

    Pruning(RepeatPlan plan, int states, Transitions transitions, TipTables tips) {
        this.plan = plan;
        this.states = states;
        this.transitions = transitions;
        this.tips = tips;
        int patterns = plan.capacities[plan.topology.root()];
        likelihoods = new double[patterns * WIDTH];
        exponents = new long[patterns * WIDTH];
        product = new double[states == 4 ? 0 : patterns * states * WIDTH];
    }

    /**
     * Fills {@link #likelihoods} and, if scaled, {@link #exponents}.
     *
     * @param partials a buffer for each internal node; those of the tips are set here
     * @param shifts for each node that rescales, a buffer for the exponents that it takes out
     */
    void run(RepeatPlan.Block block, boolean scaled, double[][] partials, long[][] shifts) {
        Topology topology = plan.topology;
        System.arraycopy(tips.byTip, 0, partials, 0, topology.tips());
        if (scaled) {
            Arrays.fill(exponents, 0);
        }
        for (int node : plan.order) {
            double[] left = partials[topology.left(node)];
            double[] right = partials[topology.right(node)];
            int[] pairs = block.pairs()[node];
            if (node == topology.root()) {
                Lanes.contract(transitions.frequencies, left, right, pairs, states, likelihoods);
            } else if (states == 4) {
                Lanes.propagateNucleotides(transitions.of(node), left, right, pairs, partials[node]);
            } else {
                Lanes.multiply(left, right, pairs, states, product);
                Lanes.transform(transitions.of(node), product, pairs.length, states, partials[node]);
            }
            if (scaled && plan.rescales[node]) {
                Rescaling.measure(partials[node], pairs.length, states, shifts[node]);
                Rescaling.unshift(partials[node], pairs.length, states, shifts[node]);
                Rescaling.add(block.classOfPattern()[node], shifts[node], exponents);
            }
        }
    }
}
