package org.varve.likelihood.vector;

import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** Prunes one pattern with a rate matrix of its own, on the tree of the taxa that it has, and takes the derivatives. */
final class ProfilePruning {
    /** A pattern with its own tree. */
    record Site(PrunedTree tree, SitePatterns patterns, int pattern) {
        static Site of(Topology topology, int[] order, SitePatterns patterns, int pattern) {
            return new Site(new PrunedTree(topology, order, PrunedTree.observed(patterns, pattern)), patterns, pattern);
        }

        int code(int step) {
            return patterns.code(pattern, tree.nodes[step]);
        }

        /** Every step has one class. */
        SitePaths.Traced trace(SitePaths paths) {
            int[][] pairs = new int[tree.steps][];
            for (int step = 0; step < pairs.length; step++) {
                pairs[step] = new int[] {tree.isTip(step) ? code(step) << 16 : 0};
            }
            return paths.trace(tree, pairs);
        }
    }

    final ProfileSteps steps = new ProfileSteps();
    private Partial[] below = {};

    /** By step: all that is outside its subtree, at the foot of its branch. */
    private Partial[] above = {};

    private double[] lengths = {};
    private double[] slopes = {};

    void prune(Site site, double[] branchLengths) {
        PrunedTree tree = site.tree;
        below = Partial.atLeast(below, tree.steps);
        lengths = Workspace.atLeast(lengths, tree.steps);
        tree.sumLengths(branchLengths, lengths);
        for (int step = 0; step < tree.root(); step++) {
            if (tree.isTip(step)) {
                steps.tip(below[step], site.code(step), lengths[step]);
            } else {
                steps.join(below[step], below[tree.left[step]], below[tree.right[step]], lengths[step]);
            }
        }
        if (tree.root() > 0) {
            steps.meet(below[tree.left[tree.root()]], below[tree.right[tree.root()]]);
        } else {
            steps.tip(below[0], site.code(0), 0);
            steps.meet(below[0], steps.nothing);
        }
    }

    /** The last pruning's partials of one component. */
    Descent.Pruned view(SitePaths.Traced traced, int component) {
        return new Descent.Pruned(traced, steps.lanes(), below, component, 0, lengths);
    }

    /** Adds the derivatives of the last pruning, in which each component has this weight. */
    void differentiate(PrunedTree tree, double[] weights, double[] gradient) {
        above = Partial.atLeast(above, tree.steps);
        slopes = Workspace.atLeast(slopes, tree.steps);
        for (int step = tree.root(); step >= 0; step--) {
            if (!tree.isTip(step)) {
                Partial outside = step == tree.root() ? steps.nothing : above[step];
                descend(tree, tree.left[step], tree.right[step], outside, weights);
                descend(tree, tree.right[step], tree.left[step], outside, weights);
            }
        }
        tree.addSlopes(slopes, gradient);
    }

    private void descend(PrunedTree tree, int child, int sibling, Partial outside, double[] weights) {
        slopes[child] = steps.slope(below[child], below[sibling], outside, weights);
        if (!tree.isTip(child)) {
            steps.join(above[child], below[sibling], outside, lengths[child]);
        }
    }
}
