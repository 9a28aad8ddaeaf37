package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Topology;

/**
 * Branch derivatives without BEAGLE's pre-order calls, which version 3 lacks. For a reversible model, the ordinary
 * update, run outward from the root, gives the partials of everything outside each subtree.
 */
record OutwardPass(
        Batch.Member member, Buffers buffers, Topology topology, double[] lengths, Group group, Rescaling rescaling) {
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
    void addTo(double[] gradient, double[] weights) {
        double[] rateMatrix = group.system().rateMatrix();
        double bound = 2
                * group.components().stream()
                        .mapToDouble(SiteProcess.Component::rate)
                        .max()
                        .orElseThrow()
                * -Arrays.stream(rateMatrix).min().orElseThrow();
        if (!(bound > 0)) {
            return;
        }
        // I + rQ/bound has no negative entry. On any branch it gives L + L'/bound, on the same scale as L.
        int shift = topology.root();
        Work outward = outward();
        outward.matrices.add(new Work.Matrix(
                shift,
                group,
                (component, out) -> Arrays.setAll(
                        out,
                        entry -> (entry % (buffers.states() + 1) == 0 ? 1 : 0)
                                + component.rate() * rateMatrix[entry] / bound)));
        member.run(outward);
        for (List<Integer> branches : byScale()) {
            double[] before = member.run(across(branches.get(0), Work.IDENTITY));
            for (int node : branches) {
                double[] after = member.run(across(node, shift));
                double sum = 0;
                for (int pattern = 0; pattern < weights.length; pattern++) {
                    sum += weights[pattern] == 0
                            ? 0
                            : weights[pattern] * (Math.exp(after[pattern] - before[pattern]) - 1);
                }
                gradient[node] += bound * sum;
            }
        }
    }

    private Work outward() {
        Work work = new Work();
        for (int node = topology.root() - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int sibling = topology.left(parent) + topology.right(parent) - node;
            work.steps.add(rescaling.step(
                    outside(node), outside(parent), matrixOf(parent), buffers.partialsOf(sibling), matrixOf(sibling)));
        }
        return work;
    }

    /** The branches that see the likelihood on one scale. A branch has its parent's, unless a step between them rescaled. */
    private Collection<List<Integer>> byScale() {
        int[] scales = new int[topology.nodes()];
        Map<Integer, List<Integer>> branches = new TreeMap<>();
        for (int node = topology.root() - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int below = buffers.partialsOf(parent);
            int inherited = rescaling.rescaled(below) ? below : scales[parent];
            scales[node] = rescaling.rescaled(outside(node)) ? outside(node) : inherited;
            branches.computeIfAbsent(scales[node], any -> new ArrayList<>()).add(node);
        }
        return branches.values();
    }

    /** The whole tree's likelihood, with one more matrix at the top of a node's branch. */
    private Work across(int node, int matrix) {
        int whole = buffers.partialsOf(topology.nodes() + topology.root());
        Work work = new Work();
        work.steps.add(new Step(whole, false, outside(node), matrix, buffers.partialsOf(node), matrixOf(node)));
        work.root = new Work.Root(whole, Work.NONE, group.system().frequencies(), group.shares());
        return work;
    }
}
