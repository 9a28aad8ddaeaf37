package org.varve.densities;

import org.apache.commons.math3.special.Erf;

/** The standard normal distribution. */
final class StandardNormal {
    private static final double ROOT_TWO = Math.sqrt(2);

    private StandardNormal() {}

    static double logDensity(double z) {
        return -0.5 * z * z - Family.LOG_ROOT_TWO_PI;
    }

    static double cdf(double z) {
        return 0.5 * Erf.erfc(-z / ROOT_TWO);
    }

    /** Far below the mean, where the CDF underflows, this is its asymptotic series. */
    static double logCdf(double z) {
        double w = 1 / (z * z);
        return z > -30 ? Math.log(cdf(z)) : logDensity(z) - Math.log(-z) + Math.log1p(w * (-1 + w * (3 - 15 * w)));
    }

    static double quantile(double probability) {
        return ROOT_TWO * Erf.erfInv(2 * probability - 1);
    }
}
