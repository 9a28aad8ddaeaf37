package org.varve.likelihood.vector;

import static org.varve.likelihood.arithmetic.VectorMath.WIDTH;
import static org.varve.likelihood.arithmetic.VectorMath.all;
import static org.varve.likelihood.arithmetic.VectorMath.bounded;
import static org.varve.likelihood.arithmetic.VectorMath.load;
import static org.varve.likelihood.vector.AminoAcids.SIZE;
import static org.varve.likelihood.vector.AminoAcids.STATES;
import static org.varve.likelihood.vector.ProfileRows.BATCH;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.varve.api.likelihood.Eigensystem;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.Alphabet;

/**
 * Prunes one pattern with a rate matrix of its own, and takes the derivatives. A row is one step at one rate, and goes through the
 * eigenbasis: P x = x + V ((e^(λrt) - 1) ∘ V⁻¹ x). Steps that do not wait for each other share a product with a matrix, so a single
 * rate costs no more than its share. A smaller alphabet is filled up to twenty states with zeros.
 */
final class ProfilePruning {
    private static final int MATRIX = STATES * SIZE;

    /** A partial whose mean is below this is rescaled. */
    private static final double SMALL = 0x1p-128;

    // The places in the array of all that is small.
    private static final int VECTORS = Workspace.ORIGIN;
    private static final int INVERSE = VECTORS + MATRIX;
    private static final int EIGENVALUES = INVERSE + MATRIX;
    private static final int FEET = EIGENVALUES + SIZE;
    private static final int DAMPED = FEET + BATCH * SIZE;
    private static final int CODES = DAMPED + BATCH * SIZE;
    private static final int TURNED_CODES = CODES + Integer.SIZE * SIZE;
    private static final int ZEROS = TURNED_CODES + Integer.SIZE * SIZE;
    private static final int TERMS = ZEROS + SIZE;
    private static final int VECTORS_TRANSPOSED = TERMS + BATCH * SIZE;
    private static final int INVERSE_TRANSPOSED = VECTORS_TRANSPOSED + MATRIX;

    private final double[] small = new double[INVERSE_TRANSPOSED + MATRIX];
    private final double[] arguments = new double[BATCH * SIZE];
    private Alphabet alphabet = Alphabet.PROTEIN;

    /** Whether {@link #turned} and {@link #decays} hold all rows, as the derivatives need, or only the present batch. */
    private boolean keeping;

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

    /** By row: where a tip's code is, and the power of two that was taken out at a fork's foot. */
    private int[] codes = {};

    private int[] shifts = {};

    private double[] rates = {};
    private double[] lengths = {};
    private double[] slopes = {};
    private Partial[] views = {};

    /** By rate: the likelihood, to be multiplied by 2 to the power of its exponent. */
    double[] values = {};

    int[] exponents = {};

    void start(Alphabet chosen, boolean forDerivatives) {
        alphabet = chosen;
        keeping = forDerivatives;
        Arrays.fill(small, 0);
        Arrays.fill(arguments, 0);
        Arrays.fill(decays, 0);
        for (int code = 0; code < alphabet.codes(); code++) {
            for (int state = 0; state < alphabet.states(); state++) {
                small[CODES + code * SIZE + state] = alphabet.stateSet(code) >> state & 1;
            }
        }
    }

    /** Takes the lengths for all patterns on this tree that follow. */
    void measure(PrunedTree tree, double[] branchLengths) {
        lengths = Workspace.atLeast(lengths, tree.steps);
        tree.sumLengths(branchLengths, lengths);
    }

    void prune(ProfileBlock.Site site, ProfileRows rows, Eigensystem system, double[] chosenRates) {
        rates = chosenRates;
        reserve(rows.tree.steps);
        loadMatrices(system);
        loadSite(site);
        for (int batch = 0; batch < rows.batchCount; batch++) {
            int from = rows.batches[batch];
            int count = rows.batches[batch + 1] - from;
            int kept = keeping ? from : 0;
            writeDecays(from, count, kept);
            if (from < rows.tipRows) {
                startTips(from, count, kept);
            } else {
                multiplyChildren(rows, from, count);
                AminoAcids.transform(small, INVERSE, SIZE, tops, at(from), count, turned, at(kept), false);
                rescale(from, count, kept);
                damp(turned, at(kept), kept, count);
            }
            AminoAcids.transform(small, VECTORS, SIZE, small, DAMPED, count, tops, at(from), true);
        }
        sumAtRoot(rows, system.frequencies());
    }

    private void sumAtRoot(ProfileRows rows, double[] frequencies) {
        for (int rate = 0; rate < rates.length; rate++) {
            int root = rows.batches[rows.batchCount] + rate;
            if (root < rows.tipRows) {
                System.arraycopy(small, CODES + codes[root], tops, at(root), SIZE);
            } else {
                multiplyChildren(rows, root, 1);
            }
            values[rate] = 0;
            for (int state = 0; state < frequencies.length; state++) {
                values[rate] += frequencies[state] * tops[at(root) + state];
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
        int rows = steps * Math.max(1, rates.length) + BATCH;
        if (codes.length < rows) {
            // Sites differ in their taxa, so the next may be a little larger.
            rows += rows / 4;
            tops = new double[at(rows)];
            turned = new double[tops.length];
            decays = new double[rows * STATES];
            distances = new double[rows];
            codes = new int[rows];
            shifts = new int[rows];
        }
        if (values.length < rates.length) {
            values = new double[rates.length];
            exponents = new int[rates.length];
        }
        Arrays.fill(exponents, 0);
        Arrays.fill(shifts, 0, steps * rates.length, 0);
    }

    private void loadSite(ProfileBlock.Site site) {
        int root = site.tree().root();
        int count = rates.length;
        int met = 0;
        for (int rate = 0; rate < count; rate++) {
            for (int step = 0; step < root; step++) {
                distances[step * count + rate] = rates[rate] * lengths[step];
            }
            for (int step = 0; step <= root / 2; step++) {
                int code = site.code(step);
                codes[step * count + rate] = code * SIZE;
                met |= 1 << code;
            }
        }
        for (; met != 0; met &= met - 1) {
            turnCode(Integer.numberOfTrailingZeros(met));
        }
    }

    private void turnCode(int code) {
        int out = TURNED_CODES + code * SIZE;
        int set = alphabet.stateSet(code);
        System.arraycopy(small, INVERSE + Integer.numberOfTrailingZeros(set) * SIZE, small, out, SIZE);
        for (int rest = set & (set - 1); rest != 0; rest &= rest - 1) {
            for (int i = 0; i < STATES; i++) {
                small[out + i] += small[INVERSE + Integer.numberOfTrailingZeros(rest) * SIZE + i];
            }
        }
    }

    private void writeDecays(int from, int count, int kept) {
        double[] own = small;
        double[] products = arguments;
        double[] byRow = distances;
        for (int row = 0; row < count; row++) {
            DoubleVector distance = all(byRow[from + row]);
            int out = bounded(row * STATES);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(own, EIGENVALUES + i).mul(distance).intoArray(products, out + i);
            }
        }
        VectorMath.expm1(1, products, decays, kept * STATES, VectorMath.inGroups(count * STATES));
    }

    /** Writes some tips' codes, and their damped images in the eigenbasis. */
    private void startTips(int from, int count, int kept) {
        double[] own = small;
        double[] partials = tops;
        double[] factors = decays;
        int[] places = codes;
        for (int row = 0; row < count; row++) {
            int code = bounded(places[from + row]);
            int top = bounded(at(from + row));
            int factor = bounded((kept + row) * STATES);
            int out = bounded(DAMPED + row * SIZE);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(own, CODES + code + i).intoArray(partials, top + i);
                load(own, TURNED_CODES + code + i)
                        .mul(load(factors, factor + i))
                        .intoArray(own, out + i);
            }
        }
        for (int row = from; keeping && row < from + count; row++) {
            System.arraycopy(own, TURNED_CODES + places[row], turned, at(row), SIZE);
        }
    }

    /** Writes the partials at the feet of some forks, where those at their tops will be. The absolute value removes the sign of a rounding error. */
    private void multiplyChildren(ProfileRows rows, int from, int count) {
        double[] partials = tops;
        int[] lefts = rows.lefts;
        int[] rights = rows.rights;
        for (int row = 0; row < count; row++) {
            int left = bounded(at(lefts[from + row]));
            int right = bounded(at(rights[from + row]));
            int out = bounded(at(from + row));
            for (int i = 0; i < STATES; i += WIDTH) {
                load(partials, left + i).mul(load(partials, right + i)).abs().intoArray(partials, out + i);
            }
        }
    }

    private void rescale(int from, int count, int kept) {
        for (int row = 0; row < count; row++) {
            double mean = Math.abs(turned[at(kept + row) + stationary]);
            if (mean < SMALL) {
                int shift = Math.getExponent(mean + Double.MIN_NORMAL);
                shifts[from + row] = shift;
                exponents[(from + row) % rates.length] += shift;
                double factor = VectorMath.twoTo(-shift);
                for (int i = 0; i < STATES; i++) {
                    turned[at(kept + row) + i] *= factor;
                    tops[at(from + row) + i] *= factor;
                }
            }
        }
    }

    /** Multiplies a batch in the eigenbasis by its decays. */
    private void damp(double[] rows, int first, int kept, int count) {
        double[] factors = decays;
        double[] own = small;
        for (int row = 0; row < count; row++) {
            int in = bounded(first + row * SIZE);
            int factor = bounded((kept + row) * STATES);
            int out = bounded(DAMPED + row * SIZE);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(rows, in + i).mul(load(factors, factor + i)).intoArray(own, out + i);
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
            VectorMath.addUnsigned(tops, at(own * rates.length + rate), small, ZEROS, SIZE);
            views[step].show(tops, at(own * rates.length + rate), shifts[own * rates.length + rate]);
            byStep[step] = lengths[own];
        }
        return new Descent.Pruned(traced, AminoAcids.LANES, views, 0, byStep);
    }

    /**
     * Adds the derivatives of the last pruning, in which each rate has this weight. With the adjoint a at the top of a branch and
     * d = Vᵀ a, its slope is r Σ λ e^(λrt) d ∘ V⁻¹ x, and the adjoint at its foot is a + V⁻ᵀ ((e^(λrt) - 1) ∘ d).
     */
    void differentiate(ProfileRows rows, Eigensystem system, double[] weights, double[] gradient) {
        PrunedTree tree = rows.tree;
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
            handDown(rows, rows.batches[rows.batchCount] + rate, 1);
        }
        for (int batch = rows.batchCount - 1; batch >= 0; batch--) {
            int from = rows.batches[batch];
            int count = rows.batches[batch + 1] - from;
            AminoAcids.transform(small, VECTORS_TRANSPOSED, SIZE, adjoints, at(from), count, small, FEET, false);
            writeSlopeTerms(from, count);
            sumSlopeTerms(from, count);
            if (from >= rows.tipRows) {
                damp(small, FEET, from, count);
                AminoAcids.transform(small, INVERSE_TRANSPOSED, SIZE, small, DAMPED, count, small, FEET, false);
                VectorMath.addUnsigned(small, FEET, adjoints, at(from), count * SIZE);
                handDown(rows, from, count);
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
    private void handDown(ProfileRows rows, int from, int count) {
        for (int row = 0; row < count; row++) {
            int left = bounded(at(rows.lefts[from + row]));
            int right = bounded(at(rows.rights[from + row]));
            DoubleVector factor = all(VectorMath.twoTo(-shifts[from + row]));
            for (int i = 0; i < STATES; i += WIDTH) {
                DoubleVector foot = load(small, FEET + row * SIZE + i);
                foot.mul(load(tops, right + i)).mul(factor).intoArray(adjoints, left + i);
                foot.mul(load(tops, left + i)).mul(factor).intoArray(adjoints, right + i);
            }
        }
    }
}
