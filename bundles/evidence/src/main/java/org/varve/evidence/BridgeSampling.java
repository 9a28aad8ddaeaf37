package org.varve.evidence;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.varve.api.trees.EvidenceEstimator;

/**
 * Each ratio of neighbouring integrals from the draws at both powers (Bennett 1976; Meng and Wong 1996). With w = Δβ U and σ the
 * logistic function, it is e^c E₀ σ(w − c) / E₁ σ(c − w) for any c. The terms are bounded, so their variance is finite whatever U's tails.
 *
 * @param leastOverlap a step is too long if its {@link #overlap} is lower
 */
record BridgeSampling(double[] powers, double leastOverlap) implements EvidenceEstimator {
    private static final int HALVINGS = 60;

    /** Beyond this from every draw on the far side, a logistic term is 0. */
    private static final double REACH = 40;

    @Override
    public String name() {
        return "bridge-sampling";
    }

    @Override
    public String description() {
        return "Bridges between neighbouring stones.";
    }

    @Override
    public Estimate estimate(double[] powers, double[][] draws) {
        double[][] influences =
                Arrays.stream(draws).map(own -> new double[own.length]).toArray(double[][]::new);
        double sum = 0;
        for (int k = 0; k + 1 < powers.length; k++) {
            double step = powers[k + 1] - powers[k];
            double centre = centre(draws[k], draws[k + 1], step, (double) draws[k + 1].length / draws[k].length);
            sum += centre
                    + logMean(terms(draws[k], step, centre), 1, influences[k])
                    + logMean(terms(draws[k + 1], -step, -centre), -1, influences[k + 1]);
        }
        return new Estimate(sum, influences, 0);
    }

    /** The integral of 2 p₀ p₁/(p₀ + p₁): 1 for one density, 0.45 for normals two standard deviations apart, and 0.07 for four. */
    static double overlap(double[] lower, double[] upper, double step) {
        return 2 * mean(terms(lower, step, centre(lower, upper, step, 1)));
    }

    /** The c at which the lower mean is so many times the upper. With the ratio of the draws' numbers, the variance is least. */
    private static double centre(double[] lower, double[] upper, double step, double ratio) {
        double low = step * Arrays.stream(upper).min().orElseThrow() - REACH;
        double high = step
                        * DoubleStream.concat(Arrays.stream(lower), Arrays.stream(upper))
                                .max()
                                .orElseThrow()
                + REACH;
        for (int i = 0; i < HALVINGS && high - low > 1e-3; i++) {
            double middle = (low + high) / 2;
            if (mean(terms(lower, step, middle)) > ratio * mean(terms(upper, -step, -middle))) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return (low + high) / 2;
    }

    private static double[] terms(double[] draws, double step, double centre) {
        double[] terms = new double[draws.length];
        for (int i = 0; i < terms.length; i++) {
            terms[i] = Math.max(Double.MIN_NORMAL, 1 / (1 + Math.exp(centre - step * draws[i])));
        }
        return terms;
    }

    private static double mean(double[] terms) {
        return Arrays.stream(terms).sum() / terms.length;
    }

    /** The sign times the log of the terms' mean. Each term's part in that is added to its draw's influence. */
    private static double logMean(double[] terms, int sign, double[] influences) {
        double mean = mean(terms);
        Arrays.setAll(influences, i -> influences[i] + sign * (terms[i] / mean - 1));
        return sign * Math.log(mean);
    }
}
