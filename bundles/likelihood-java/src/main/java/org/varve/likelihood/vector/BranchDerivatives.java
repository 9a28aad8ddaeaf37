package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.phylo.Topology;

/** All branch derivatives from one pass back down the classes of a block: reverse-mode differentiation of pruning. */
final class BranchDerivatives {
    private static final int WIDTH = Lanes.WIDTH;

    private final RepeatPlan plan;
    private final int states;
    private final double[][] partials;
    private final double[][] adjoints;
    private final long[][] shifts;
    private final double[] work;
    private final double[] generator;
    private final double[] transposed;
    private final double[] sums = new double[WIDTH];

    BranchDerivatives(RepeatPlan plan, int states) {
        this.plan = plan;
        this.states = states;
        int nodes = plan.topology.nodes();
        partials = new double[nodes][];
        adjoints = new double[nodes][];
        shifts = new long[nodes][];
        Arrays.setAll(partials, node -> new double[plan.capacities[node] * states * WIDTH]);
        Arrays.setAll(adjoints, node -> new double[partials[node].length]);
        Arrays.setAll(shifts, node -> new long[plan.rescales[node] ? plan.capacities[node] * WIDTH : 0]);
        work = new double[Arrays.stream(plan.capacities).max().orElseThrow() * states * WIDTH];
        generator = new double[states * states * WIDTH];
        transposed = new double[generator.length];
    }

    /** Prunes again, keeping every partial, and returns the buffer for the root's adjoint. */
    double[] prune(RepeatPlan.Block block, Pruning pass, boolean scaled) {
        pass.run(block, scaled, partials, shifts);
        return work;
    }

    void addTo(double[] gradient, RepeatPlan.Block block, Pruning pass, boolean scaled, double[] rateMatrix) {
        Topology topology = plan.topology;
        pass.transitions.generator(rateMatrix, generator);
        for (int i = plan.order.length - 1; i >= 0; i--) {
            int node = plan.order[i];
            int[] pairs = block.pairs()[node];
            if (node != topology.root()) {
                if (scaled && plan.rescales[node]) {
                    Rescaling.unshift(adjoints[node], pairs.length, states, shifts[node]);
                }
                pass.transitions.transposed(node, transposed);
                Lanes.transform(transposed, adjoints[node], pairs.length, states, work);
            }
            int left = topology.left(node);
            int right = topology.right(node);
            Arrays.fill(adjoints[left], 0, classes(block, left) * states * WIDTH, 0);
            Arrays.fill(adjoints[right], 0, classes(block, right) * states * WIDTH, 0);
            Lanes.scatter(work, partials[left], partials[right], pairs, states, adjoints[left], adjoints[right]);
            gradient[left] += derivative(left, classes(block, left));
            gradient[right] += derivative(right, classes(block, right));
        }
    }

    private int classes(RepeatPlan.Block block, int node) {
        return plan.topology.isTip(node) ? plan.capacities[node] : block.pairs()[node].length;
    }

    /** A partial y at the top of a branch changes with its length as r Q y. */
    private double derivative(int node, int classes) {
        Lanes.transform(generator, partials[node], classes, states, work);
        Arrays.fill(sums, 0);
        Lanes.addDot(adjoints[node], work, classes * states * WIDTH, sums, 0);
        double sum = 0;
        for (double lane : sums) {
            sum += lane;
        }
        return sum;
    }
}
