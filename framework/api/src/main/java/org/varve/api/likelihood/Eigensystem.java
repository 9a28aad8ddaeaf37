package org.varve.api.likelihood;

import java.util.Arrays;

/**
 * A reversible rate matrix Q = V diag(λ) V⁻¹ with its stationary frequencies. Matrices are stored by rows. The arrays are
 * shared, and never written.
 */
public record Eigensystem(
        double[] frequencies, double[] eigenvalues, double[] eigenvectors, double[] inverseEigenvectors) {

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
}
