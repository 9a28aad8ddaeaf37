package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * A mixture without the terms that are lost in rounding near some reference state. The least of those that it keeps are its fringe,
 * which weighs about a thousand times what is left out. A state in which the fringe has grown is too far from the reference.
 */
final class MixtureCore implements AutoCloseable {
    /** These are posteriors, summed over a pattern's sites. */
    private static final double NEGLIGIBLE = 1e-10;

    private static final double FRINGE = 1e-7;
    private static final double MOST_GROWTH = 20;

    /** A smaller fringe could stay as it is by chance. */
    private static final int FEWEST_IN_FRINGE = 500;

    /** A core with a greater share of the terms saves too little. */
    private static final double GREATEST_SHARE = 0.75;

    private final SitePatterns patterns;
    private final LikelihoodKernel kernel;

    /** By component, its patterns. */
    private final int[][] fringe;

    private final double heaviestFringe;

    private MixtureCore(SitePatterns patterns, LikelihoodKernel kernel, int[][] fringe, PatternLikelihoods reference) {
        this.patterns = patterns;
        this.kernel = kernel;
        this.fringe = fringe;
        heaviestFringe = MOST_GROWTH * weighFringe(reference);
    }

    /** Empty if it would not pay, or could not be watched. */
    static Optional<MixtureCore> around(
            PatternLikelihoods reference, SitePatterns patterns, int components, LikelihoodBackend backend) {
        double[][] factors = new double[components][patterns.count()];
        int[][] fringe = new int[components][];
        long kept = 0;
        for (int k = 0; k < components; k++) {
            IntStream.Builder least = IntStream.builder();
            for (int pattern = 0; pattern < patterns.count(); pattern++) {
                double sites = patterns.weight(pattern) * reference.posterior(k, pattern);
                if (!(sites < NEGLIGIBLE)) {
                    factors[k][pattern] = 1;
                    kept++;
                    if (sites < FRINGE) {
                        least.add(pattern);
                    }
                }
            }
            fringe[k] = least.build().toArray();
        }
        return kept > GREATEST_SHARE * components * patterns.count()
                        || Arrays.stream(fringe).mapToInt(own -> own.length).sum() < FEWEST_IN_FRINGE
                ? Optional.empty()
                : backend.openRestricted(patterns, factors)
                        .map(kernel -> new MixtureCore(patterns, kernel, fringe, reference));
    }

    private double weighFringe(PatternLikelihoods likelihoods) {
        double sum = 0;
        for (int k = 0; k < fringe.length; k++) {
            for (int pattern : fringe[k]) {
                sum += patterns.weight(pattern) * likelihoods.posterior(k, pattern);
            }
        }
        return sum;
    }

    /** Empty if the terms that are left out may count here. */
    Optional<PatternLikelihoods> byPattern(Topology topology, double[] lengths, SiteProcess process) {
        return Optional.of(kernel.byPattern(topology, lengths, process))
                .filter(likelihoods -> weighFringe(likelihoods) <= heaviestFringe);
    }

    @Override
    public void close() {
        kernel.close();
    }
}
