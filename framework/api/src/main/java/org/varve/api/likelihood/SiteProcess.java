package org.varve.api.likelihood;

import java.util.Arrays;

/**
 * A reversible substitution process with every parameter set: Q = V diag(λ) V⁻¹, with one expected substitution per
 * unit of length. Matrices are stored by rows. The arrays are shared, and never written.
 *
 * @param rates the rate of each equally likely category of the variable sites; their mean is 1/(1 - invariant)
 * @param invariant the proportion of sites that never change
 */
public record SiteProcess(
        double[] frequencies,
        double[] eigenvalues,
        double[] eigenvectors,
        double[] inverseEigenvectors,
        double[] rates,
        double invariant) {

    public int states() {
        return frequencies.length;
    }

    /** Writes P(t) = I + V diag(e^(λt) - 1) V⁻¹, a form that keeps its digits on short branches. */
    public void transitionMatrix(double distance, double[] matrix) {
        int states = states();
        Arrays.fill(matrix, 0, states * states, 0);
        for (int k = 0; k < states; k++) {
            addProjection(k, Math.expm1(eigenvalues[k] * distance), matrix);
        }
        for (int i = 0; i < states * states; i++) {
            matrix[i] = Math.max(0, matrix[i] + (i % (states + 1) == 0 ? 1 : 0));
        }
    }

    /** The rate matrix Q. */
    public double[] rateMatrix() {
        double[] matrix = new double[states() * states()];
        for (int k = 0; k < states(); k++) {
            addProjection(k, eigenvalues[k], matrix);
        }
        return matrix;
    }

    private void addProjection(int k, double factor, double[] matrix) {
        int states = states();
        for (int i = 0; i < states; i++) {
            double scaled = factor * eigenvectors[i * states + k];
            for (int j = 0; j < states; j++) {
                matrix[i * states + j] += scaled * inverseEigenvectors[k * states + j];
            }
        }
    }

    /** The probability that a site is invariant and has one of these states, given as one bit each. */
    public double invariantProbability(int stateSet) {
        double sum = 0;
        for (int rest = invariant > 0 ? stateSet : 0; rest != 0; rest &= rest - 1) {
            sum += frequencies[Integer.numberOfTrailingZeros(rest)];
        }
        return invariant * sum;
    }
}
