package org.varve.analysis.fitting;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.SiteModel;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** Each site's posterior mean frequencies under a profile mixture: PMSF (Wang et al. 2018). */
public final class SiteProfiles {
    /** A site's components that are less likely than this are left out while the lengths are fitted. */
    private static final double NEGLIGIBLE = 2e-3;

    private SiteProfiles() {}

    /** With the lengths and the mixture's free parameters at their greatest likelihood. */
    static List<double[]> fitted(PartitionFits fits, String notation) {
        SiteModel mixture = fits.model(notation);
        SitePatterns patterns = fits.patterns();
        Estimate estimate = fits.fit(fits.model("LG+G4"), Estimate.first(fits.topology()), true);
        try (LikelihoodKernel full = fits.open(mixture)) {
            SiteProcess first = mixture.process(estimate.values(mixture));
            Optional<LikelihoodKernel> cut = fits.backend(mixture)
                    .openRestricted(
                            patterns,
                            likely(patterns, first, full.byPattern(fits.topology(), estimate.lengths(), first)));
            try {
                estimate = fits.fit(mixture, cut.orElse(full), estimate, true);
            } finally {
                cut.ifPresent(LikelihoodKernel::close);
            }
            return of(patterns, fits.topology(), estimate.lengths(), mixture.process(estimate.values(mixture)), full);
        }
    }

    /** By component and pattern: 1 if a site may well follow it, and else 0. */
    private static double[][] likely(SitePatterns patterns, SiteProcess process, PatternLikelihoods likelihoods) {
        double[][] factors = new double[process.components().size()][patterns.count()];
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            double[] shares = shares(process, likelihoods, pattern);
            for (int k = 0; k < shares.length; k++) {
                factors[k][pattern] = shares[k] > NEGLIGIBLE ? 1 : 0;
            }
        }
        return factors;
    }

    /** The posterior of each component, given that the site may vary. */
    private static double[] shares(SiteProcess process, PatternLikelihoods likelihoods, int pattern) {
        double[] shares = IntStream.range(0, process.components().size())
                .mapToDouble(k -> likelihoods.posterior(k, pattern))
                .toArray();
        double sum = Arrays.stream(shares).sum();
        return IntStream.range(0, shares.length)
                .mapToDouble(k ->
                        sum > 0 ? shares[k] / sum : process.components().get(k).weight())
                .toArray();
    }

    /** By pattern, on given lengths. */
    public static List<double[]> of(
            SitePatterns patterns, Topology topology, double[] lengths, SiteProcess mixture, LikelihoodKernel kernel) {
        PatternLikelihoods likelihoods = kernel.byPattern(topology, lengths, mixture);
        return IntStream.range(0, patterns.count())
                .mapToObj(pattern -> {
                    double[] shares = shares(mixture, likelihoods, pattern);
                    double[] mean = new double[mixture.states()];
                    for (int k = 0; k < shares.length; k++) {
                        for (int state = 0; state < mean.length; state++) {
                            mean[state] += shares[k]
                                    * mixture.components().get(k).system().frequencies()[state];
                        }
                    }
                    return mean;
                })
                .toList();
    }
}
