package org.varve.likelihood.vector;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.arithmetic.VectorMath;

/**
 * The transition matrices of the components that share a row, a batch of branches at a time. Column j of
 * P = I + V diag(e^(λrt) - 1) V⁻¹ is V times the product of two rows, which is what a step of pruning computes.
 */
final class Transitions {
    /** The entries of a batch's matrices, which stay in the first cache. */
    private static final int BATCH_ENTRIES = 1024;

    static final int LARGEST_BATCH = BATCH_ENTRIES / 16;

    private static final int[] NUCLEOTIDE_PAIRS = pairs(4);
    private static final int[] AMINO_ACID_PAIRS = pairs(20);

    /** They are made once, since an odd number of rates changes its lanes twice in each likelihood. */
    private static final Map<StateLanes, double[]> IDENTITIES = new ConcurrentHashMap<>();

    /** The eigenvectors, their inverse, r Q, P after endless time, a batch's exponentials, and then the matrices. */
    double[] data = {};

    private final Rows inverse = new Rows();
    private final Rows factors = new Rows();
    private final Rows target = new Rows();
    private final double[] arguments = new double[BATCH_ENTRIES / 4];
    private StateLanes lanes = Nucleotides.ONE;
    private int states;
    private int entries;
    private int batch;
    private final double[] exponents = new double[AminoAcids.SIZE];
    private double[] identities = {};
    private Bounds bounds = new Bounds(0, 0, 0);

    /** Of the components' r Q: the least rate of any change, the greatest rate of leaving a state, and the least frequency. */
    record Bounds(double slowest, double fastest, double rarest) {
        /** A branch without length has entries of 0. It counts for this, so that its neighbours are rescaled. */
        static final double LEAST_BITS = -300;

        /** About the binary logarithm of the least entry of P, and no more. */
        double ofChange(double length) {
            return Math.max(LEAST_BITS, Math.getExponent(slowest * length < rarest ? slowest * length : rarest) - 1);
        }

        /** At most the binary logarithm of the least entry on P's diagonal. */
        double ofStaying(double length) {
            double decay = -fastest * length / VectorMath.LOG_TWO;
            return decay > Math.getExponent(rarest) ? decay : Math.getExponent(rarest);
        }
    }

    private static int[] pairs(int states) {
        return IntStream.range(0, BATCH_ENTRIES / states)
                .map(row -> (row / states) << 16 | (row % states))
                .toArray();
    }

    /** Takes the components from {@code first} on, and makes room for the matrices of so many branches, or of one batch. */
    void load(StateLanes chosen, List<SiteProcess.Component> components, int first, int branches) {
        if (chosen != lanes || entries == 0) {
            layOut(chosen);
        }
        data = Workspace.atLeast(data, matrix(Math.max(batch, branches)) + VectorMath.WIDTH);
        inverse.set(data, row(states));
        factors.set(data, row(4 * states));
        for (int c = 0; c < lanes.components; c++) {
            SiteProcess.Component component = components.get(first + c);
            Eigensystem system = component.system();
            for (int j = 0, lane = c * states; j < states; j++) {
                exponents[lane + j] = system.eigenvalues()[j] * component.rate();
                for (int i = 0; i < states; i++) {
                    data[row(j) + lane + i] = system.eigenvectors()[i * states + j];
                    data[row(states + j) + lane + i] = system.inverseEigenvectors()[i * states + j];
                    data[endless() + j * lanes.size + lane + i] = system.frequencies()[j];
                }
            }
        }
        System.arraycopy(exponents, 0, data, factors.at, lanes.size);
        combine(1, generator());
        bounds = measure();
    }

    private void layOut(StateLanes chosen) {
        lanes = chosen;
        states = lanes.states;
        entries = states * lanes.size;
        batch = BATCH_ENTRIES / entries;
        identities = IDENTITIES.computeIfAbsent(lanes, Transitions::identities);
    }

    /** A batch of identity matrices. */
    private static double[] identities(StateLanes lanes) {
        int rows = BATCH_ENTRIES / (lanes.states * lanes.size) * lanes.states;
        double[] identities = new double[rows * lanes.size];
        for (int row = 0; row < rows; row++) {
            for (int c = 0; c < lanes.components; c++) {
                identities[row * lanes.size + c * lanes.states + row % lanes.states] = 1;
            }
        }
        return identities;
    }

    private int row(int row) {
        return lanes.spare + lanes.at(row);
    }

    private Bounds measure() {
        double slowest = Double.POSITIVE_INFINITY;
        double fastest = 0;
        double rarest = 1;
        for (int j = 0; j < states; j++) {
            for (int lane = 0; lane < lanes.components * states; lane += states) {
                rarest = Math.min(rarest, frequency(lane, j));
                for (int i = 0; i < states; i++) {
                    double rate = Math.abs(data[generator() + j * lanes.size + lane + i]);
                    slowest = rate < slowest ? rate : slowest;
                    fastest = rate > fastest ? rate : fastest;
                }
            }
        }
        return new Bounds(slowest, fastest, rarest);
    }

    StateLanes lanes() {
        return lanes;
    }

    /** The mean of one component's entries in a row, under its frequencies. */
    double mean(double[] row, int component) {
        double sum = 0;
        for (int state = 0, lane = component * states; state < states; state++) {
            sum += row[lane + state] * frequency(lane, state);
        }
        return sum;
    }

    /** λ r for each lane. */
    double exponent(int lane) {
        return exponents[lane];
    }

    Bounds bounds() {
        return bounds;
    }

    /** The branches of one batch. */
    int batch() {
        return batch;
    }

    /** A state's frequency in the component that starts at this lane. */
    double frequency(int lane, int state) {
        return data[endless() + state * lanes.size + lane];
    }

    /** Where r Q is, by which P's derivative is r Q P. */
    int generator() {
        return row(2 * states);
    }

    /** Where the matrix is whose every row is the frequencies. It sums over the root's states. */
    int endless() {
        return row(3 * states);
    }

    /** Where V is. */
    int vectors() {
        return row(0);
    }

    /** Where V⁻¹ is. */
    int inverseVectors() {
        return inverse.at;
    }

    /** Where the matrix in this place is. */
    int matrix(int place) {
        return row(4 * states + StateLanes.inGroups(batch)) + place * entries;
    }

    /** Computes the matrices of at most one batch of lengths, from one place on. */
    void compute(double[] lengths, int from, int count, int place) {
        int size = lanes.size;
        for (int lane = 0; lane < size; lane++) {
            double exponent = exponents[lane];
            for (int branch = 0; branch < count; branch++) {
                arguments[branch * size + lane] = exponent * lengths[from + branch];
            }
        }
        VectorMath.expm1(1, arguments, data, factors.at, VectorMath.inGroups(count * size));
        combine(count, matrix(place));
        // The absolute value removes the sign of a rounding error.
        VectorMath.addUnsigned(data, matrix(place), identities, 0, count * entries);
    }

    private void combine(int count, int out) {
        int[] pairs = states == 4 ? NUCLEOTIDE_PAIRS : AMINO_ACID_PAIRS;
        lanes.propagate(data, vectors(), factors, inverse, pairs, count * states, target.set(data, out));
    }
}
