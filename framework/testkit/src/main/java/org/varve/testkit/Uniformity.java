package org.varve.testkit;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Tests of whether numbers are uniform between 0 and 1, as the CDF of correct draws is. */
public final class Uniformity {
    /** √n D exceeds this with a probability of 1e-5 (Kolmogorov), which allows for thousands of checks in a suite. */
    public static final double CRITICAL = 2.47;

    private Uniformity() {}

    /** The Kolmogorov distance from the uniform distribution. */
    public static double distance(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return IntStream.range(0, sorted.length)
                .mapToDouble(
                        i -> Math.max(sorted[i] - (double) i / sorted.length, (i + 1.0) / sorted.length - sorted[i]))
                .max()
                .orElseThrow();
    }

    /** The distance times √n, for independent values. */
    public static double statistic(double[] values) {
        return Math.sqrt(values.length) * distance(values);
    }
}
