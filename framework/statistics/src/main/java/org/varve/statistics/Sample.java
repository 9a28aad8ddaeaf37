package org.varve.statistics;

import java.util.Arrays;
import org.varve.api.density.Range;

/** Draws of one quantity, sorted. */
public final class Sample {
    /** For a normal sample, the error of a 2.5% quantile over that of the mean: √(pq)/φ(z). */
    public static final double LIMIT_OVER_MEAN = 2.67;

    private final double[] sorted;

    public Sample(double[] draws) {
        sorted = draws.clone();
        Arrays.sort(sorted);
    }

    public double mean() {
        return Arrays.stream(sorted).sum() / sorted.length;
    }

    public double sd() {
        double mean = mean();
        return Math.sqrt(Arrays.stream(sorted).map(x -> (x - mean) * (x - mean)).sum() / (sorted.length - 1));
    }

    public double quantile(double probability) {
        double position = probability * (sorted.length - 1);
        int below = (int) position;
        return sorted[below] + (position - below) * (sorted[Math.min(below + 1, sorted.length - 1)] - sorted[below]);
    }

    /** The shortest interval that holds 95% of the draws. */
    public Range hpd() {
        int span = (int) Math.ceil(0.95 * sorted.length) - 1;
        int best = 0;
        for (int low = 1; low + span < sorted.length; low++) {
            best = sorted[low + span] - sorted[low] < sorted[best + span] - sorted[best] ? low : best;
        }
        return new Range(sorted[best], sorted[best + span]);
    }
}
