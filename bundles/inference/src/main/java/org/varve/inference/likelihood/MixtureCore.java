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
 * A mixture without most of the terms that are negligible near some reference state. A fixed sample of those stands in for them all, so
 * that its errors cancel over the sites. The least of the terms that it keeps are its fringe. A state in which that has grown is too far from the reference.
 */
final class MixtureCore implements AutoCloseable {
    /** These are posteriors, summed over a pattern's sites. */
    private static final double NEGLIGIBLE = 1e-7;

    private static final double FRINGE = 1e-4;
    private static final double MOST_GROWTH = 5;

    /** A smaller fringe could stay as it is by chance. */
    private static final int FEWEST_IN_FRINGE = 500;

    /** A core with a greater share of the terms saves too little. */
    private static final double GREATEST_SHARE = 0.75;

    private final SitePatterns patterns;
    final LikelihoodKernel kernel;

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
        ComponentSets sets = new ComponentSets(
                reference, patterns.count(), components, pattern -> NEGLIGIBLE / patterns.weight(pattern));
        double[][] factors = sets.even();
        int[][] fringe = IntStream.range(0, components)
                .mapToObj(k -> IntStream.range(0, patterns.count())
                        .filter(pattern -> factors[k][pattern] > 0
                                && patterns.weight(pattern) * reference.posterior(k, pattern) < FRINGE)
                        .toArray())
                .toArray(int[][]::new);
        int size = Arrays.stream(fringe).mapToInt(own -> own.length).sum();
        return sets.share() > GREATEST_SHARE || size < FEWEST_IN_FRINGE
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

    /** Whether the terms that are left out are still negligible beside these. */
    boolean holds(PatternLikelihoods likelihoods) {

        return weighFringe(likelihoods) <= heaviestFringe;
    }

    /** Empty if the terms that are left out may count here. */
    Optional<PatternLikelihoods> byPattern(Topology topology, double[] lengths, SiteProcess process) {
        return Optional.of(kernel.byPattern(topology, lengths, process)).filter(this::holds);
    }

    @Override
    public void close() {
        kernel.close();
    }
}
