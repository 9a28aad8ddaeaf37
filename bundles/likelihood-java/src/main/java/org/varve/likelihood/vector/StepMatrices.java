package org.varve.likelihood.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.SiteProcess;

/** One branch's transition matrices at a time, from a process's projections, which are kept while the process stays the same. */
final class StepMatrices {
    private static final int CACHE_BITS = 8;
    private static final double[] IDENTITY = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    private final int states;
    private final double[][] projections;

    private @Nullable SiteProcess current;

    /** Most steps cross a branch that was crossed a moment ago. These hold the latest matrices, by a hash of their length. */
    private final double[] lengths = new double[1 << CACHE_BITS];

    private final double[][][] cached = new double[lengths.length][][];

    StepMatrices(int states) {
        this.states = states;
        projections = new double[states][states * states];
    }

    /** One for each category. */
    @SuppressWarnings("ReferenceEquality") // a process is never written
    double[][] of(SiteProcess process, double length) {
        if (process != current) {
            current = process;
            Arrays.fill(lengths, Double.NaN);
            for (int k = 0; k < states; k++) {
                for (int i = 0; i < states; i++) {
                    for (int j = 0; j < states; j++) {
                        projections[k][i * states + j] =
                                process.eigenvectors()[i * states + k] * process.inverseEigenvectors()[k * states + j];
                    }
                }
            }
        }
        int slot = (int) ((Double.doubleToRawLongBits(length) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - CACHE_BITS));
        if (lengths[slot] == length) {
            return cached[slot];
        }
        double[][] matrices = new double[process.rates().length][];
        for (int k = 0; k < matrices.length; k++) {
            matrices[k] = matrix(process.eigenvalues(), length * process.rates()[k]);
        }
        lengths[slot] = length;
        cached[slot] = matrices;
        return matrices;
    }

    /** P = I + Σ_k (e^(λ_k d) - 1) v_k w_kᵀ, by rows. */
    private double[] matrix(double[] eigenvalues, double distance) {
        double[] matrix = new double[states * states];
        if (states == 4 && eigenvalues[0] == 0) {
            double first = Transitions.expm1(eigenvalues[1] * distance);
            double second = Transitions.expm1(eigenvalues[2] * distance);
            double third = Transitions.expm1(eigenvalues[3] * distance);
            PatternLanes.combine(
                    IDENTITY, first, projections[1], second, projections[2], third, projections[3], matrix);
            return matrix;
        }
        for (int k = 0; k < states; k++) {
            double factor = Transitions.expm1(eigenvalues[k] * distance);
            double[] projection = projections[k];
            for (int entry = 0; entry < matrix.length; entry++) {
                matrix[entry] += factor * projection[entry];
            }
        }
        for (int i = 0; i < states; i++) {
            matrix[i * (states + 1)] += 1;
        }
        // The absolute value removes the sign of a rounding error.
        Arrays.setAll(matrix, entry -> Math.abs(matrix[entry]));
        return matrix;
    }
}
