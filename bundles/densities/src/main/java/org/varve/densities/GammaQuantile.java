package org.varve.densities;

import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.special.Gamma;

/** Quantiles of the gamma distribution with rate 1. */
final class GammaQuantile {
    private static final double SMALLEST_LOG = -700;

    private GammaQuantile() {}

    /** Solved for ln x, so that the error is relative whatever the shape. */
    static double of(double shape, double probability) {
        if (Gamma.regularizedGammaP(shape, Math.exp(SMALLEST_LOG)) >= probability) {
            return 0;
        }
        return Math.exp(new BrentSolver(1e-15, 1e-14, 0)
                .solve(
                        1000,
                        log -> Gamma.regularizedGammaP(shape, Math.exp(log)) - probability,
                        SMALLEST_LOG,
                        Math.log(100 * (shape + 1))));
    }
}
