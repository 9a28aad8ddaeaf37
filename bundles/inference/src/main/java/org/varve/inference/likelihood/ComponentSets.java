package org.varve.inference.likelihood;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.varve.api.likelihood.PatternLikelihoods;

/**
 * Samples of a mixture's components, one for each pattern. A component is in the sample with a fixed chance q, and then counts 1/q
 * times, so the sample's sum has the whole likelihood as its mean (Horvitz and Thompson 1952). The chances lie end to end, and the
 * sample is those that a comb with the spacing 1 meets.
 */
final class ComponentSets {
    /** It bounds the factors. */
    private static final double LEAST_CHANCE = 1e-6;

    /** Its multiples are spread evenly. */
    private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

    /** By pattern and component. */
    private final float[][] chances;

    /** A component's chance is in proportion to its posterior here, and is 1 from that pattern's {@code certain} on. */
    ComponentSets(PatternLikelihoods reference, int patterns, int components, IntToDoubleFunction certain) {
        chances = new float[patterns][components];
        for (int pattern = 0; pattern < chances.length; pattern++) {
            double least = certain.applyAsDouble(pattern);
            for (int k = 0; k < components; k++) {
                double posterior = reference.posterior(k, pattern);
                chances[pattern][k] = (float) (posterior < least ? Math.max(LEAST_CHANCE, posterior / least) : 1);
            }
        }
    }

    /** The mean share of all terms that the samples hold. */
    double share() {
        return IntStream.range(0, chances.length)
                        .mapToDouble(pattern -> sum(pattern, chances[0].length))
                        .average()
                        .orElseThrow()
                / chances[0].length;
    }

    /** Factors by component and pattern, all 0. */
    double[][] none() {
        return new double[chances[0].length][chances.length];
    }

    /** Those of samples that take no random numbers. */
    double[][] even() {
        double[][] factors = none();
        IntStream.range(0, chances.length).forEach(pattern -> sample(pattern, pattern * GOLDEN_RATIO, factors));
        return factors;
    }

    private double sum(int pattern, int end) {
        double sum = 0;
        for (int k = 0; k < end; k++) {
            sum += chances[pattern][k];
        }
        return sum;
    }

    /** Writes the factors of a pattern's sample, by component and pattern, from a uniform number. */
    void sample(int pattern, double uniform, double[][] factors) {
        double tooth = uniform - Math.floor(uniform);
        double end = 0;
        for (int k = 0; k < factors.length; k++) {
            end += chances[pattern][k];
            if (tooth < end) {
                factors[k][pattern] = 1.0 / chances[pattern][k];
                tooth++;
            }
        }
    }

    /** The same, given that the sample holds one component. */
    void sampleWith(int pattern, int held, double uniform, double[][] factors) {
        sample(pattern, sum(pattern, held) + uniform * chances[pattern][held], factors);
        // Rounding must not lose it.
        factors[held][pattern] = 1.0 / chances[pattern][held];
    }
}
