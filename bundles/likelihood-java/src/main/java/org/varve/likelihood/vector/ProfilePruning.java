package org.varve.likelihood.vector;

import java.util.function.IntUnaryOperator;

/** Prunes one pattern with a rate matrix of its own, on the tree of the taxa that it has, and takes the derivatives. */
final class ProfilePruning {
    final ProfileSteps steps = new ProfileSteps();
    private Partial[] below = {};

    /** By step: all that is outside its subtree, at the foot of its branch. */
    private Partial[] above = {};

    private double[] lengths = {};
    private double[] slopes = {};

    void run(PrunedTree tree, IntUnaryOperator codeOfTaxon, double[] branchLengths, SiteSums.Terms terms, int place) {
        below = Partial.atLeast(below, tree.steps);
        lengths = Workspace.atLeast(lengths, tree.steps);
        tree.sumLengths(branchLengths, lengths);
        int root = tree.root();
        if (root == 0) {
            steps.tip(below[0], codeOfTaxon.applyAsInt(tree.nodes[0]), 0);
            steps.finish(below[0], steps.nothing, terms, place);
            return;
        }
        for (int step = 0; step < root; step++) {
            if (tree.isTip(step)) {
                steps.tip(below[step], codeOfTaxon.applyAsInt(tree.nodes[step]), lengths[step]);
            } else {
                steps.join(below[step], below[tree.left[step]], below[tree.right[step]], lengths[step]);
            }
        }
        steps.finish(below[tree.left[root]], below[tree.right[root]], terms, place);
    }

    /** Adds the derivatives of the last run, in which each component has this weight. */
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
