package org.varve.likelihood.beagle;

import java.util.Arrays;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Topology;

/**
 * Branch derivatives without BEAGLE's pre-order calls, which version 3 lacks. For a reversible model, the ordinary
 * update, run outward from the root, gives the partials of everything outside each subtree.
 */
record OutwardPass(Batch.Member member, Buffers buffers, Topology topology, double[] lengths, Group group) {
    /** The partials that it needs: one outside each branch, and one for the whole tree. */
    static int forks(int taxa) {
        return 2 * taxa - 1;
    }

    /** The partials of all that is outside a node's subtree, at the top of its branch. At the root there is nothing. */
    private int outside(int node) {
        return node == topology.root() ? buffers.noData() : buffers.partialsOf(topology.nodes() + node);
    }

    private int matrixOf(int node) {
        return node == topology.root() ? Work.IDENTITY : Work.matrix(node, lengths[node]);
    }

    /** Adds each pattern's derivatives of its log likelihood, times its weight. */
    void addTo(double[] gradient, double[] weights, boolean scaled) {
        Work outward = new Work();
        for (int node = topology.root() - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int sibling = topology.left(parent) + topology.right(parent) - node;
            outward.steps.add(new Step(
                    outside(node),
                    scaled,
                    outside(parent),
                    matrixOf(parent),
                    buffers.partialsOf(sibling),
                    matrixOf(sibling)));
        }
        member.run(outward);

        double[] rateMatrix = group.system().rateMatrix();
        double bound = 2
                * group.components().stream()
                        .mapToDouble(SiteProcess.Component::rate)
                        .max()
                        .orElseThrow()
                * -Arrays.stream(rateMatrix).min().orElseThrow();
        double[] before = {};
        for (int node = 0; node < topology.root() && bound > 0; node++) {
            // Without rescaling, every branch sees the same likelihood.
            if (scaled || node == 0) {
                before = member.run(across(node, matrixOf(node)));
            }
            // (I + rQ/bound) P has no negative entry, and gives L + L'/bound on the same scale as L.
            double length = lengths[node];
            Work shifted = across(node, topology.root());
            shifted.matrices.add(new Work.Matrix(
                    topology.root(), group, (component, out) -> shift(component, rateMatrix, length, bound, out)));
            double[] after = member.run(shifted);
            for (int pattern = 0; pattern < weights.length; pattern++) {
                gradient[node] += weights[pattern] == 0
                        ? 0
                        : weights[pattern] * bound * (Math.exp(after[pattern] - before[pattern]) - 1);
            }
        }
    }

    /** The whole tree's likelihood, with this matrix on a node's branch. */
    private Work across(int node, int matrix) {
        int whole = buffers.partialsOf(topology.nodes() + topology.root());
        Work work = new Work();
        work.steps.add(new Step(whole, false, outside(node), Work.IDENTITY, buffers.partialsOf(node), matrix));
        work.root = new Work.Root(whole, Work.NONE, group.system().frequencies(), group.shares());
        return work;
    }

    private static void shift(
            SiteProcess.Component component, double[] rateMatrix, double length, double bound, double[] out) {
        int states = component.system().states();
        component.system().transitionMatrix(component.rate() * length, out);
        double[] transition = out.clone();
        for (int row = 0; row < states; row++) {
            for (int k = 0; k < states; k++) {
                double factor = component.rate() * rateMatrix[row * states + k] / bound;
                for (int column = 0; column < states; column++) {
                    out[row * states + column] += factor * transition[k * states + column];
                }
            }
        }
    }
}
