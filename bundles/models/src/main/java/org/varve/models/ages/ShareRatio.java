package org.varve.models.ages;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Erf;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/** The density of ρ/(1 - ε), for independent ρ and ε that are each cut to the unit interval. */
final class ShareRatio implements Density {
    private static final int POINTS = 101;
    private static final double FARTHEST_SCORE = 5;
    private static final int BISECTIONS = 45;

    private final Density fraction;
    private final double belowZero;
    private final double inside;

    /** Values of 1 - ε with their weights: the trapezoid rule in normal scores. */
    private final double[] survivals = new double[POINTS];

    private final double[] weights = new double[POINTS];

    ShareRatio(Density fraction, Density turnover) {
        this.fraction = fraction;
        belowZero = fraction.cdf(0);
        inside = fraction.cdf(1) - belowZero;
        double from = turnover.cdf(0);
        double to = turnover.cdf(1);
        double spacing = 2 * FARTHEST_SCORE / (POINTS - 1);
        for (int i = 0; i < POINTS; i++) {
            double score = i * spacing - FARTHEST_SCORE;
            survivals[i] = 1 - turnover.quantile(from + (to - from) * Erf.erfc(-score / Math.sqrt(2)) / 2);
            weights[i] = Math.exp(-score * score / 2);
        }
        double total = Arrays.stream(weights).sum();
        Arrays.setAll(weights, i -> weights[i] / total);
    }

    @Override
    public double logDensity(double ratio) {
        return Math.log(IntStream.range(0, POINTS)
                .filter(i -> ratio > 0 && ratio * survivals[i] < 1)
                .mapToDouble(
                        i -> weights[i] * survivals[i] * Math.exp(fraction.logDensity(ratio * survivals[i])) / inside)
                .sum());
    }

    @Override
    public Range support() {
        return new Range(0, Double.POSITIVE_INFINITY);
    }

    @Override
    public double cdf(double ratio) {
        double sum = 0;
        for (int i = 0; i < POINTS && ratio > 0; i++) {
            sum += weights[i]
                    * (ratio * survivals[i] >= 1 ? 1 : (fraction.cdf(ratio * survivals[i]) - belowZero) / inside);
        }
        return sum;
    }

    @Override
    public double quantile(double probability) {
        double low = -200;
        double high = 40;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = (low + high) / 2;
            if (cdf(Math.exp(middle)) < probability) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Math.exp((low + high) / 2);
    }
}
