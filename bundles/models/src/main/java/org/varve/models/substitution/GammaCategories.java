package org.varve.models.substitution;

import org.apache.commons.math3.special.Gamma;

/** Equally likely rate categories, each at the mean of its part of a gamma density with mean 1 (Yang 1994). */
final class GammaCategories {
    private static final double SMALLEST_SHAPE = 1e-4;
    private static final double LARGEST_SHAPE = 1e6;

    private GammaCategories() {}

    static double[] rates(double alpha, int categories) {
        // Outside this range, the rates no longer change in any digit that matters.
        double shape = Math.min(Math.max(alpha, SMALLEST_SHAPE), LARGEST_SHAPE);
        double[] rates = new double[categories];
        double below = 0;
        for (int k = 0; k < categories; k++) {
            // x f(x; a) is a f(x; a + 1), so a category's mean is a difference of two CDFs.
            double upTo = k + 1 == categories
                    ? 1
                    : Gamma.regularizedGammaP(shape + 1, quantile(shape, (k + 1.0) / categories));
            rates[k] = categories * (upTo - below);
            below = upTo;
        }
        return rates;
    }

    /** Newton's method on ln P against ln x, which is concave, so that it converges from any start. Near the root Halley's term makes that cubic. */
    private static double quantile(double shape, double probability) {
        double logGamma = Gamma.logGamma(shape);
        double log = shape > 1 ? Math.log(shape) : (Math.log(probability * shape) + logGamma) / shape;
        for (int step = 0; step < 100 && log > -700; step++) {
            double x = Math.exp(log);
            double cdf = Gamma.regularizedGammaP(shape, x);
            double slope = Math.exp(shape * log - x - logGamma) / cdf;
            double change = Math.log(probability / cdf) / slope;
            double bend = change * (shape - x - slope) / 2;
            log += Math.abs(bend) < 0.5 ? change / (1 + bend) : change;
            if (Math.abs(change) < 1e-5 / Math.sqrt(1 + shape)) {
                break;
            }
        }
        return Math.exp(log);
    }
}
