package org.varve.inference.likelihood;

import java.util.Arrays;
import org.varve.phylo.SitePatterns;

/** Where a mixture's free weights will about be, by expectation and maximisation. The surrogate and the samples are made for those. */
final class LikelyWeights {
    private static final int ROUNDS = 30;

    private LikelyWeights() {}

    /**
     * By profile, the factor on its present weight.
     *
     * @param posteriors by pattern and profile, at the present weights
     * @param concentrations those of the weights' Dirichlet prior
     */
    static double[] gains(SitePatterns patterns, double[][] posteriors, double[] weights, double[] concentrations) {
        double[] gains = new double[weights.length];
        Arrays.fill(gains, 1);
        for (int round = 0; round < ROUNDS; round++) {
            double[] counts = concentrations.clone();
            for (int pattern = 0; pattern < posteriors.length; pattern++) {
                double total = 0;
                for (int k = 0; k < gains.length; k++) {
                    total += posteriors[pattern][k] * gains[k];
                }
                for (int k = 0; total > 0 && k < gains.length; k++) {
                    counts[k] += patterns.weight(pattern) * posteriors[pattern][k] * gains[k] / total;
                }
            }
            double all = Arrays.stream(counts).sum();
            Arrays.setAll(gains, k -> counts[k] / all / weights[k]);
        }
        return gains;
    }
}
