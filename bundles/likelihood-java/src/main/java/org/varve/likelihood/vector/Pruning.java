package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.arithmetic.VectorMath;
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

        Pass subset(int[] wanted) {
            return new Pass(component, lanes, plan.subset(wanted), RepeatPlan.select(places, wanted));
        }
    }

    /** What a run leaves to be read. A gradient needs the matrices. */
    enum Keeping {
        NOTHING,
        PARTIALS,
        MATRICES_TOO
    }

    /** The adjoints begin with a row of zeros, and then the codes', which nothing reads. */
    private static final int CODE_ADJOINTS = Workspace.ORIGIN + 3 * VectorMath.GROUP;

    /** By step. */
    Partial[] partials = {};

    double[] lengths = {};
    private final Transitions transitions = new Transitions();
    private final EigenSteps eigenbasis = new EigenSteps(transitions);
    private final Partial codes = new Partial();
    private final Partial nothing = new Partial();
    private double[] rows = {};
    private double[] adjoints = {};
    private @Nullable Pass last;

    Pruning run(Pass pass, Alphabet alphabet, double[] branchLengths, SiteProcess process, Keeping keeping) {
        last = pass;
        PrunedTree tree = pass.plan.tree;
        StateLanes lanes = pass.lanes;
        int[] firstRows = keeping == Keeping.NOTHING ? pass.plan.passingRows : pass.plan.keptRows;
        boolean keepsMatrices = keeping == Keeping.MATRICES_TOO;
        rows = Workspace.atLeast(rows, lanes.length(firstRows[tree.steps]));
        lengths = Workspace.atLeast(lengths, tree.steps);
        partials = Partial.atLeast(partials, tree.steps);
        tree.sumLengths(branchLengths, lengths);
        transitions.load(lanes, process.components(), pass.component, keepsMatrices ? tree.steps : 0);
        codes.set(rows, lanes.at(0));
        codes.setCodes(lanes, alphabet, nothing);
        if (lanes.isSparing()) {
            stepSparingly(pass, firstRows, alphabet, keepsMatrices);
        } else {
            stepInBatches(pass, firstRows, keepsMatrices);
        }
        step(pass, firstRows, tree.root(), transitions.endless());
        return this;
    }

    private void stepInBatches(Pass pass, int[] firstRows, boolean keepsMatrices) {
        int root = pass.plan.tree.root();
        for (int from = 0; from < root; from += transitions.batch()) {
            int count = Math.min(transitions.batch(), root - from);
            int place = keepsMatrices ? from : 0;
            transitions.compute(lengths, from, count, place);
            for (int i = 0; i < count; i++) {
                step(pass, firstRows, from + i, transitions.matrix(place + i));
            }
        }
    }

    /** A matrix costs as much as one class for each state, so a step with fewer goes without, unless the way back needs it. */
    private void stepSparingly(Pass pass, int[] firstRows, Alphabet alphabet, boolean keepsMatrices) {
        PrunedTree tree = pass.plan.tree;
        eigenbasis.load(alphabet, new double[] {1}, codes, nothing);
        for (int step = 0; step < tree.root(); step++) {
            int[] pairs = pass.plan.pairs[step];
            if (tree.isTip(step) || (pairs.length < pass.lanes.states && !keepsMatrices)) {
                partials[step].set(rows, pass.lanes.at(firstRows[step]));
                eigenbasis.join(partials[step], lengths[step], left(tree, step), right(tree, step), pairs);
            } else {
                int place = keepsMatrices ? step : 0;
                transitions.compute(lengths, step, 1, place);
                step(pass, firstRows, step, transitions.matrix(place));
            }
        }
    }

    /** That of the last run. */
    Pass pass() {
        return Objects.requireNonNull(last);
    }

    /** Writes each pattern's likelihood to its terms. */
    void report(SiteSums.Terms terms) {
        Pass pass = pass();
        terms.set(pass.component, pass.lanes, partials[pass.plan.tree.root()], pass.places);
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
    void differentiate(SiteSums.Terms terms, double[][] gradients) {
        Pass pass = pass();
        PrunedTree tree = pass.plan.tree;
        StateLanes lanes = pass.lanes;
        adjoints = Workspace.atLeast(adjoints, adjointsOf(pass, tree.steps));
        int root = adjointsOf(pass, tree.root());
        Arrays.fill(adjoints, 0, adjointsOf(pass, 0), 0);
        Arrays.fill(adjoints, root, root + pass.places.length * lanes.adjointSize, 0);
        for (int c = 0; c < lanes.components; c++) {
            seed(pass, c, terms);
        }
        double[] sums = new double[lanes.adjointSize];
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

    private static int adjointsOf(Pass pass, int step) {
        return CODE_ADJOINTS + pass.plan.passingRows[step] * pass.lanes.adjointSize;
    }

    private void seed(Pass pass, int c, SiteSums.Terms terms) {
        int states = pass.lanes.states;
        int from = adjointsOf(pass, pass.plan.tree.root()) + c * states;
        Partial root = partials[pass.plan.tree.root()];
        for (int row = 0; row < pass.places.length; row++) {
            // A second pruning of fewer patterns may have rescaled at other nodes than the one that gave the terms.
            double adjoint = terms.adjoint(pass.component + c, pass.places[row], root.exponent(row, c));
            int i = from;
            do {
                adjoints[i] = adjoint;
                adjoints[i + 1] = adjoint;
                adjoints[i + 2] = adjoint;
                adjoints[i + 3] = adjoint;
                i += 4;
            } while (i < from + states);
            from += pass.lanes.adjointSize;
        }
    }

    private void stepBack(Pass pass, int step, double[] sums) {
        PrunedTree tree = pass.plan.tree;
        int own = adjointsOf(pass, step);
        partials[step].restore(pass.lanes, adjoints, own);
        boolean tip = tree.isTip(step);
        int matrix = step == tree.root() ? transitions.endless() : transitions.matrix(step);
        StateLanes.Fork ofPartials =
                new StateLanes.Fork(rows, partials[step].at, left(tree, step).at, right(tree, step).at);
        StateLanes.Fork ofAdjoints = new StateLanes.Fork(
                adjoints,
                own,
                tip ? CODE_ADJOINTS : adjointsOf(pass, tree.left[step]),
                tip ? CODE_ADJOINTS : adjointsOf(pass, tree.right[step]));
        int[] pairs = pass.plan.pairs[step];
        if (tip) {
            pass.lanes.reverseTip(
                    transitions.data, matrix, transitions.generator(), ofPartials, ofAdjoints, pairs, sums);
        } else {
            pass.lanes.reverse(transitions.data, matrix, transitions.generator(), ofPartials, ofAdjoints, pairs, sums);
        }
    }
}
