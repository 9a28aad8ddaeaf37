package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;

/**
 * Felsenstein's pruning through one plan, for the components that share a row, and its reverse-mode derivative. A step's
 * partials are those at the top of its branch, so a repeat costs nothing.
 */
final class Pruning {
    /**
     * Some components, from the one named, and the patterns that they count for.
     *
     * @param places each of the plan's patterns' place in its block
     */
    record Pass(int component, StateLanes lanes, RepeatPlan plan, int[] places) {
        long keptEntries() {
            return (long) plan.keptRows[plan.tree.steps] * lanes.size;
        }
    }

    final Transitions transitions = new Transitions();

    /** By step. After a run that keeps them, they and the matrices, whose places are the steps, can all be read. */
    Partial[] partials = {};

    double[] lengths = {};
    private final Partial codes = new Partial();
    private final Partial nothing = new Partial();
    private double[] rows = {};

    /** Writes each pattern's likelihood to its terms. With {@code keep}, {@link #differentiate} may follow. */
    void run(
            Pass pass,
            Alphabet alphabet,
            double[] branchLengths,
            SiteProcess process,
            boolean keep,
            SiteSums.Terms terms) {
        PrunedTree tree = pass.plan.tree;
        StateLanes lanes = pass.lanes;
        int[] firstRows = keep ? pass.plan.keptRows : pass.plan.passingRows;
        rows = Workspace.atLeast(rows, lanes.at(firstRows[tree.steps]));
        lengths = Workspace.atLeast(lengths, tree.steps);
        partials = Partial.atLeast(partials, tree.steps);
        tree.sumLengths(branchLengths, lengths);
        transitions.load(lanes, process.components(), pass.component, keep ? tree.steps : 0);
        codes.set(rows, lanes.at(0));
        codes.setCodes(lanes, alphabet, nothing);
        for (int from = 0; from < tree.root(); from += transitions.batch()) {
            int count = Math.min(transitions.batch(), tree.root() - from);
            int place = keep ? from : 0;
            transitions.compute(lengths, from, count, place);
            for (int i = 0; i < count; i++) {
                step(pass, firstRows, from + i, transitions.matrix(place + i));
            }
        }
        step(pass, firstRows, tree.root(), transitions.endless());
        terms.set(pass.component, lanes, partials[tree.root()], pass.places);
    }

    private Partial left(PrunedTree tree, int step) {
        return tree.isTip(step) ? codes : partials[tree.left[step]];
    }

    private Partial right(PrunedTree tree, int step) {
        return tree.isTip(step) ? nothing : partials[tree.right[step]];
    }

    private void step(Pass pass, int[] firstRows, int step, int matrix) {
        PrunedTree tree = pass.plan.tree;
        partials[step].set(rows, pass.lanes.at(firstRows[step]));
        partials[step].join(
                transitions, matrix, lengths[step], left(tree, step), right(tree, step), pass.plan.pairs[step]);
    }

    /**
     * Writes each of the pass's components' share of the derivative by each branch length. Adjoints are kept divided by the
     * frequencies, so that for a reversible process they go down by the same matrices as the partials came up.
     */
    void differentiate(Pass pass, SiteSums.Terms terms, double[][] gradients) {
        PrunedTree tree = pass.plan.tree;
        StateLanes lanes = pass.lanes;
        for (int c = 0; c < lanes.components; c++) {
            seed(pass, c, terms);
        }
        double[] sums = new double[lanes.size];
        double[][] slopes = new double[lanes.components][tree.steps];
        for (int step = tree.root(); step >= 0; step--) {
            stepBack(pass, step, sums);
            for (int c = 0; c < lanes.components; c++) {
                slopes[c][step] = transitions.mean(sums, c);
            }
        }
        for (int c = 0; c < lanes.components; c++) {
            gradients[pass.component + c] = new double[tree.stepOfBranch.length];
            tree.addSlopes(slopes[c], gradients[pass.component + c]);
        }
    }

    private void seed(Pass pass, int c, SiteSums.Terms terms) {
        StateLanes lanes = pass.lanes;
        int from = lanes.at(pass.plan.passingRows[pass.plan.tree.root()]) + c * lanes.states;
        for (int place : pass.places) {
            double adjoint = terms.adjoint(pass.component + c, place);
            int i = from;
            do {
                rows[i] = adjoint;
                rows[i + 1] = adjoint;
                rows[i + 2] = adjoint;
                rows[i + 3] = adjoint;
                i += 4;
            } while (i < from + lanes.states);
            from += lanes.size;
        }
    }

    private void stepBack(Pass pass, int step, double[] sums) {
        PrunedTree tree = pass.plan.tree;
        int own = pass.lanes.at(pass.plan.passingRows[step]);
        partials[step].restore(pass.lanes, own);
        // The codes' adjoints go to the spare rows after theirs, which nothing reads.
        int spare = nothing.at + pass.lanes.size;
        pass.lanes.reverse(
                transitions.data,
                step == tree.root() ? transitions.endless() : transitions.matrix(step),
                transitions.generator(),
                rows,
                new StateLanes.Fork(partials[step].at, left(tree, step).at, right(tree, step).at),
                tree.isTip(step)
                        ? new StateLanes.Fork(own, spare, spare)
                        : new StateLanes.Fork(own, cleared(pass, tree.left[step]), cleared(pass, tree.right[step])),
                pass.plan.pairs[step],
                sums);
    }

    private int cleared(Pass pass, int step) {
        int from = pass.lanes.at(pass.plan.passingRows[step]);
        Arrays.fill(rows, from, from + pass.plan.pairs[step].length * pass.lanes.size, 0);
        return from;
    }
}
