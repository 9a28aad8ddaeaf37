package org.varve.statistics;

import java.util.Arrays;

/** The mean of correlated draws from one or more chains, with its standard error. */
public record MonteCarlo(double mean, double standardError, double ess) {
    /** Below this many draws in a chain, nothing can be said of their correlation. */
    private static final int FEWEST = 8;

    /** Chains of unequal lengths are joined end to end, where their differences count as correlation. */
    public static MonteCarlo of(double[]... chains) {
        double[] all = Arrays.stream(chains).flatMapToDouble(Arrays::stream).toArray();
        double mean = Arrays.stream(all).sum() / all.length;
        if (Arrays.stream(all).allMatch(draw -> draw == all[0])) {
            return new MonteCarlo(all[0], 0, all.length);
        }
        double variance =
                Arrays.stream(all).map(draw -> (draw - mean) * (draw - mean)).sum() / (all.length - 1);
        boolean even =
                Arrays.stream(chains).allMatch(chain -> chain.length == chains[0].length && chain.length >= FEWEST);
        double ess = all.length < FEWEST
                ? all.length
                : Math.max(
                        1, Mixing.ofValues(even ? chains : new double[][] {all}).ess());
        return new MonteCarlo(mean, Math.sqrt(variance / ess), ess);
    }
}
