package org.varve.likelihood.vector;

import static org.varve.likelihood.vector.AminoAcids.SIZE;
import static org.varve.likelihood.vector.AminoAcids.STATES;
import static org.varve.likelihood.vector.VectorMath.WIDTH;
import static org.varve.likelihood.vector.VectorMath.all;
import static org.varve.likelihood.vector.VectorMath.load;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.varve.api.likelihood.Eigensystem;
import org.varve.phylo.Alphabet;

/**
 * Prunes one pattern with a rate matrix of its own, and takes the derivatives. A row is one step at one rate, and goes through the
 * eigenbasis: P x = x + V ((e^(λrt) - 1) ∘ V⁻¹ x). Steps that do not wait for each other share a product with a matrix, so a single
 * rate costs no more than its share. A smaller alphabet is filled up to twenty states with zeros.
 */
final class ProfilePruning {
    private static final int BATCH = 12;
    private static final int MATRIX = STATES * SIZE;

    /** A partial whose mean is below this is rescaled. */
    private static final double SMALL = 0x1p-128;

    // The places in the array of all that is small.
    private static final int VECTORS = Workspace.ORIGIN;
    private static final int INVERSE = VECTORS + MATRIX;
    private static final int VECTORS_TRANSPOSED = INVERSE + MATRIX;
    private static final int INVERSE_TRANSPOSED = VECTORS_TRANSPOSED + MATRIX;
    private static final int EIGENVALUES = INVERSE_TRANSPOSED + MATRIX;
    private static final int FEET = EIGENVALUES + SIZE;
    private static final int DAMPED = FEET + BATCH * SIZE;
    private static final int TERMS = DAMPED + BATCH * SIZE;
    private static final int CODES = TERMS + BATCH * SIZE;

    private final double[] small = new double[CODES + Integer.SIZE * SIZE];
    private final double[] arguments = new double[BATCH * SIZE];
    private Alphabet alphabet = Alphabet.PROTEIN;

    /** The eigenvalue of 0, whose entry in V⁻¹ x is in proportion to the mean of x. */
    private int stationary;

    /** By row: the partial at the top of its branch, V⁻¹ times that at the foot, and the adjoint of the first. */
    private double[] tops = {};

    private double[] turned = {};
    private double[] adjoints = {};

    /** By row, with no room between them: e^(λrt) - 1. */
    private double[] decays = {};

    /** By row: r t. */
    private double[] distances = {};

    /** By row: a tip's code, or else the children's rows; and the power of two that was taken out at its foot. */
    private int[] lefts = {};

    private int[] rights = {};
    private int[] shifts = {};

    /** The first row of each batch, and then the root's. */
    private int[] batches = {};

    private int batchCount;
    private int tipRows;
    private double[] rates = {};
    private double[] lengths = {};
    private double[] slopes = {};
    private Partial[] views = {};

    /** By rate: the likelihood, to be multiplied by 2 to the power of its exponent. */
    double[] values = {};

    int[] exponents = {};

    void start(Alphabet chosen) {
        alphabet = chosen;
        Arrays.fill(small, 0);
        Arrays.fill(arguments, 0);
        Arrays.fill(decays, 0);
        for (int code = 0; code < alphabet.codes(); code++) {
            for (int state = 0; state < alphabet.states(); state++) {
                small[CODES + code * SIZE + state] = alphabet.stateSet(code) >> state & 1;
            }
        }
    }

    /** The tree's order must be that of {@link PrunedTree#deepestFirst}. */
    void prune(ProfileBlock.Site site, Eigensystem system, double[] chosenRates, double[] branchLengths) {
        rates = chosenRates;
        loadMatrices(system);
        layOut(site, branchLengths);
        for (int batch = 0; batch < batchCount; batch++) {
            int from = batches[batch];
            int count = batches[batch + 1] - from;
            if (from < tipRows) {
                turnCodes(from, count);
            } else {
                multiplyChildren(from, count);
                AminoAcids.transform(small, INVERSE, SIZE, small, FEET, count, turned, at(from));
                rescale(from, count);
            }
            writeDecays(from, count);
            damp(turned, at(from), from, count);
            AminoAcids.transform(small, VECTORS, SIZE, small, DAMPED, count, tops, at(from));
            VectorMath.addUnsigned(tops, at(from), small, FEET, count * SIZE);
        }
        for (int rate = 0; rate < rates.length; rate++) {
            int root = batches[batchCount] + rate;
            if (root < tipRows) {
                turnCodes(root, 1);
            } else {
                multiplyChildren(root, 1);
            }
            values[rate] = 0;
            for (int state = 0; state < alphabet.states(); state++) {
                values[rate] += system.frequencies()[state] * small[FEET + state];
            }
        }
    }

    private static int at(int row) {
        return Workspace.ORIGIN + row * SIZE;
    }

    private void loadMatrices(Eigensystem system) {
        int states = alphabet.states();
        double[] vectors = system.eigenvectors();
        double[] inverse = system.inverseEigenvectors();
        stationary = 0;
        for (int i = 0; i < states; i++) {
            small[EIGENVALUES + i] = system.eigenvalues()[i];
            stationary = system.eigenvalues()[i] > system.eigenvalues()[stationary] ? i : stationary;
            for (int j = 0; j < states; j++) {
                small[VECTORS + j * SIZE + i] = vectors[i * states + j];
                small[INVERSE + j * SIZE + i] = inverse[i * states + j];
            }
        }
    }

    private void reserve(int steps) {
        int rows = steps * Math.max(1, rates.length) + StateLanes.ROW_GROUP;
        if (lefts.length < rows) {
            // Sites differ in their taxa, so the next may be a little larger.
            rows += rows / 4;
            tops = new double[at(rows)];
            turned = new double[tops.length];
            decays = new double[rows * STATES];
            distances = new double[rows];
            lefts = new int[rows];
            rights = new int[rows];
            shifts = new int[rows];
            batches = new int[rows];
            lengths = new double[rows];
        }
        if (values.length < rates.length) {
            values = new double[rates.length];
            exponents = new int[rates.length];
        }
        Arrays.fill(exponents, 0);
        Arrays.fill(shifts, 0, steps * rates.length, 0);
    }

    private void layOut(ProfileBlock.Site site, double[] branchLengths) {
        PrunedTree tree = site.tree();
        int count = rates.length;
        int tips = (tree.steps + 1) / 2;
        reserve(tree.steps);
        tree.sumLengths(branchLengths, lengths);
        tipRows = tips * count;
        int end = tree.root() * count;
        for (int rate = 0; rate < count; rate++) {
            for (int step = 0; step < tree.root(); step++) {
                distances[step * count + rate] = rates[rate] * lengths[step];
            }
            for (int step = 0; step < tips; step++) {
                lefts[step * count + rate] = site.code(step);
            }
            for (int step = tips; step < tree.steps; step++) {
                lefts[step * count + rate] = tree.left[step] * count + rate;
                rights[step * count + rate] = tree.right[step] * count + rate;
            }
        }

        batchCount = 0;
        for (int from = 0; from < end; from = batchEnd(from, end)) {
            batches[batchCount++] = from;
        }
        batches[batchCount] = end;
    }

    /** A batch has only tips, or only forks whose children come before it. It is whole groups of rows if it can be. */
    private int batchEnd(int from, int end) {
        if (from < tipRows) {
            return Math.min(tipRows, from + BATCH);
        }
        int to = from + 1;
        while (to < Math.min(end, from + BATCH) && Math.max(lefts[to], rights[to]) < from) {
            to++;
        }
        return to - from > StateLanes.ROW_GROUP ? to - (to - from) % StateLanes.ROW_GROUP : to;
    }

    private void writeDecays(int from, int count) {
        for (int row = 0; row < count; row++) {
            DoubleVector distance = all(distances[from + row]);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(small, EIGENVALUES + i).mul(distance).intoArray(arguments, row * STATES + i);
            }
        }
        VectorMath.expm1(1, arguments, decays, from * STATES, VectorMath.inGroups(count * STATES));
    }

    private void turnCodes(int from, int count) {
        for (int row = 0; row < count; row++) {
            int code = lefts[from + row];
            int set = alphabet.stateSet(code);
            int column = INVERSE + Integer.numberOfTrailingZeros(set) * SIZE;
            int out = at(from + row);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(small, CODES + code * SIZE + i).intoArray(small, FEET + row * SIZE + i);
                load(small, column + i).intoArray(turned, out + i);
            }
            for (int rest = set & (set - 1); rest != 0; rest &= rest - 1) {
                for (int i = 0; i < STATES; i++) {
                    turned[out + i] += small[INVERSE + Integer.numberOfTrailingZeros(rest) * SIZE + i];
                }
            }
        }
    }

    private void multiplyChildren(int from, int count) {
        for (int row = 0; row < count; row++) {
            int left = at(lefts[from + row]);
            int right = at(rights[from + row]);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(tops, left + i).mul(load(tops, right + i)).intoArray(small, FEET + row * SIZE + i);
            }
        }
    }

    private void rescale(int from, int count) {
        for (int row = from; row < from + count; row++) {
            double mean = Math.abs(turned[at(row) + stationary]);
            if (mean < SMALL) {
                shifts[row] = Math.getExponent(mean + Double.MIN_NORMAL);
                exponents[row % rates.length] += shifts[row];
                double factor = VectorMath.twoTo(-shifts[row]);
                for (int i = 0; i < STATES; i++) {
                    turned[at(row) + i] *= factor;
                    small[FEET + (row - from) * SIZE + i] *= factor;
                }
            }
        }
    }

    /** Multiplies a batch in the eigenbasis by its decays. */
    private void damp(double[] rows, int in, int from, int count) {
        for (int row = 0; row < count; row++) {
            for (int i = 0; i < STATES; i += WIDTH) {
                load(rows, in + row * SIZE + i)
                        .mul(load(decays, (from + row) * STATES + i))
                        .intoArray(small, DAMPED + row * SIZE + i);
            }
        }
    }

    /** The last pruning's partials at one of its rates, for the same tree with its steps in another order. */
    Descent.Pruned view(PrunedTree pruned, SitePaths.Traced traced, int rate) {
        PrunedTree tree = traced.tree();
        views = Partial.atLeast(views, tree.steps);
        double[] byStep = new double[tree.steps];
        for (int step = 0; step < tree.root(); step++) {
            int own = pruned.stepOfBranch[tree.nodes[step]];
            views[step].show(tops, at(own * rates.length + rate), shifts[own * rates.length + rate]);
            byStep[step] = lengths[own];
        }
        return new Descent.Pruned(traced, AminoAcids.LANES, views, 0, byStep);
    }

    /**
     * Adds the derivatives of the last pruning, in which each rate has this weight. With the adjoint a at the top of a branch and
     * d = Vᵀ a, its slope is r Σ λ e^(λrt) d ∘ V⁻¹ x, and the adjoint at its foot is a + V⁻ᵀ ((e^(λrt) - 1) ∘ d).
     */
    void differentiate(PrunedTree tree, Eigensystem system, double[] weights, double[] gradient) {
        if (tree.root() == 0) {
            return;
        }
        adjoints = Workspace.atLeast(adjoints, tops.length);
        slopes = Workspace.atLeast(slopes, tree.steps);
        Arrays.fill(slopes, 0);
        int states = alphabet.states();
        for (int i = 0; i < states; i++) {
            System.arraycopy(system.eigenvectors(), i * states, small, VECTORS_TRANSPOSED + i * SIZE, states);
            System.arraycopy(system.inverseEigenvectors(), i * states, small, INVERSE_TRANSPOSED + i * SIZE, states);
        }
        for (int rate = 0; rate < rates.length; rate++) {
            Arrays.fill(small, FEET, FEET + SIZE, 0);
            for (int state = 0; state < states && weights[rate] > 0; state++) {
                small[FEET + state] = system.frequencies()[state] * weights[rate] / values[rate];
            }
            handDown(batches[batchCount] + rate, 1);
        }
        for (int batch = batchCount - 1; batch >= 0; batch--) {
            int from = batches[batch];
            int count = batches[batch + 1] - from;
            AminoAcids.transform(small, VECTORS_TRANSPOSED, SIZE, adjoints, at(from), count, small, FEET);
            writeSlopeTerms(from, count);
            sumSlopeTerms(from, count);
            if (from >= tipRows) {
                damp(small, FEET, from, count);
                AminoAcids.transform(small, INVERSE_TRANSPOSED, SIZE, small, DAMPED, count, small, FEET);
                VectorMath.addUnsigned(small, FEET, adjoints, at(from), count * SIZE);
                handDown(from, count);
            }
        }
        tree.addSlopes(slopes, gradient);
    }

    private void writeSlopeTerms(int from, int count) {
        for (int row = 0; row < count; row++) {
            for (int i = 0; i < STATES; i += WIDTH) {
                DoubleVector eigenvalues = load(small, EIGENVALUES + i);
                load(decays, (from + row) * STATES + i)
                        .fma(eigenvalues, eigenvalues)
                        .mul(load(turned, at(from + row) + i))
                        .mul(load(small, FEET + row * SIZE + i))
                        .intoArray(small, TERMS + row * SIZE + i);
            }
        }
    }

    private void sumSlopeTerms(int from, int count) {
        for (int row = from, in = TERMS; row < from + count; row++, in += SIZE) {
            slopes[row / rates.length] += rates[row % rates.length] * VectorMath.sum(small, in, STATES);
        }
    }

    /** From the adjoints at the feet of some forks to those at the tops of their children. */
    private void handDown(int from, int count) {
        for (int row = 0; row < count; row++) {
            int left = at(lefts[from + row]);
            int right = at(rights[from + row]);
            DoubleVector factor = all(VectorMath.twoTo(-shifts[from + row]));
            for (int i = 0; i < STATES; i += WIDTH) {
                DoubleVector foot = load(small, FEET + row * SIZE + i);
                foot.mul(load(tops, right + i)).mul(factor).intoArray(adjoints, left + i);
                foot.mul(load(tops, left + i)).mul(factor).intoArray(adjoints, right + i);
            }
        }
    }
}
