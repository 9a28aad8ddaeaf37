package org.varve.crossvalidation;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.CombinatoricsUtils;

/**
 * Marshall's (2008) method on one ultrametric tree. A fossil's scaling factor is the root age that it implies. Gaps in
 * the record should spread the factors uniformly below the largest; if the rest crowd far below it, it is too old.
 *
 * @param factors by fossil
 * @param tooOld the fossils that the test rejects, from the largest factor down
 * @param chosen the fossil with the largest factor that remains, which calibrates the tree
 */
record ScalingFactors(double[] factors, List<Integer> tooOld, int chosen) {
    private static final double LEVEL = 0.05;

    /** From each fossil's age and its node's depth relative to the root's. */
    static ScalingFactors of(double[] fossilAges, double[] relativeDepths) {
        double[] factors = IntStream.range(0, fossilAges.length)
                .mapToDouble(i -> fossilAges[i] / relativeDepths[i])
                .toArray();
        List<Integer> falling = IntStream.range(0, factors.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -factors[i]))
                .toList();
        int rejected = 0;
        while (factors.length - rejected > 2) {
            double largest = factors[falling.get(rejected)];
            if (crowding(falling.stream()
                            .skip(rejected + 1L)
                            .mapToDouble(i -> factors[i] / largest)
                            .sorted()
                            .toArray())
                    >= LEVEL) {
                break;
            }
            rejected++;
        }
        return new ScalingFactors(factors, falling.subList(0, rejected), falling.get(rejected));
    }

    /** The one-sided Kolmogorov-Smirnov probability that uniform values lie this low (Birnbaum and Tingey 1951). */
    static double crowding(double[] sorted) {
        int n = sorted.length;
        double excess = IntStream.range(0, n)
                .mapToDouble(i -> (i + 1.0) / n - sorted[i])
                .max()
                .orElseThrow();
        if (excess <= 0) {
            return 1;
        }
        return excess
                * IntStream.iterate(0, j -> excess + (double) j / n < 1, j -> j + 1)
                        .mapToDouble(j -> Math.exp(CombinatoricsUtils.binomialCoefficientLog(n, j)
                                + (n - j) * Math.log(1 - excess - (double) j / n)
                                + (j - 1) * Math.log(excess + (double) j / n)))
                        .sum();
    }

    /** The age that a lineage does not exceed, at a confidence, given the fossil localities of all lineages together. */
    static double upperBound(double age, double confidence, double localities) {
        return age / Math.pow(1 - confidence, 1 / localities);
    }
}
