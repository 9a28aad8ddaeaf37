package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.api.likelihood.SiteProcess;

/** The transition matrices of all branches, and the frequencies at the root, for one set of lanes. */
final class Transitions {
    private static final int WIDTH = Lanes.WIDTH;

    final double[] frequencies;
    private final int states;
    private final double[] identity;
    private final double[] projections;
    private final double[] factors;
    private final double[] rates = new double[WIDTH];
    private final double[][] byNode;

    Transitions(int states, int nodes) {
        this.states = states;
        identity = new double[states * states * WIDTH];
        for (int i = 0; i < states; i++) {
            Arrays.fill(identity, i * (states + 1) * WIDTH, (i * (states + 1) + 1) * WIDTH, 1);
        }
        projections = new double[identity.length * states];
        factors = new double[states * WIDTH];
        frequencies = new double[states * WIDTH];
        byNode = new double[nodes][identity.length];
    }

    /** P = I + Σ_k (e^(λ_k r b) - 1) v_k w_kᵀ, for the categories from {@code firstCategory} on. */
    void update(SiteProcess process, double[] lengths, int firstCategory) {
        for (int lane = 0; lane < WIDTH; lane++) {
            // Spare lanes repeat the last category, and nothing reads them.
            rates[lane] = process.rates()[Math.min(firstCategory + lane, process.rates().length - 1)];
        }
        Arrays.setAll(frequencies, i -> process.frequencies()[i / WIDTH]);
        for (int entry = 0, next = 0; entry < states * states; entry++) {
            for (int k = 0; k < states; k++, next += WIDTH) {
                double value = process.eigenvectors()[entry / states * states + k]
                        * process.inverseEigenvectors()[k * states + entry % states];
                Arrays.fill(projections, next, next + WIDTH, value);
            }
        }
        double[] eigenvalues = process.eigenvalues();
        for (int branch = 0; branch < byNode.length - 1; branch++) {
            for (int i = 0; i < factors.length; i++) {
                boolean repeated = i % WIDTH > 0 && rates[i % WIDTH] == rates[i % WIDTH - 1];
                factors[i] =
                        repeated ? factors[i - 1] : expm1(eigenvalues[i / WIDTH] * rates[i % WIDTH] * lengths[branch]);
            }
            Lanes.combine(identity, projections, factors, states, byNode[branch]);
        }
    }

    /** Math.expm1 is a native call on Java 17, several times slower than this. */
    static double expm1(double x) {
        if (x < -0.01) {
            return Math.exp(x) - 1;
        }
        return x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720))))));
    }

    double[] of(int branch) {
        return byNode[branch];
    }

    /** Writes a branch's transposed matrix. */
    void transposed(int branch, double[] out) {
        for (int i = 0; i < states; i++) {
            for (int j = 0; j < states; j++) {
                System.arraycopy(byNode[branch], (i * states + j) * WIDTH, out, (j * states + i) * WIDTH, WIDTH);
            }
        }
    }

    /** Writes r Q, which is the derivative of any branch's P times the inverse of P. */
    void generator(double[] rateMatrix, double[] out) {
        Arrays.setAll(out, i -> rateMatrix[i / WIDTH] * rates[i % WIDTH]);
    }
}
