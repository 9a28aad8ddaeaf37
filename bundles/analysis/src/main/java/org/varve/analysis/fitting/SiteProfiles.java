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

    /** A length that is a seventh of its standard error from the peak loses this much. */
    private static final double SMALL_GAIN_PER_BRANCH = 0.01;

    private static final double STRETCH = 1.2;
    private static final int MOST_STRETCHES = 8;

    /** A cut is good if it leaves out less of the log likelihood than this, for each site. */
    private static final double MOST_LOST = 0.015;

    private static final int MOST_CUTS = 6;

    private SiteProfiles() {}

    /** With the lengths and the mixture's free parameters at their greatest likelihood. */
    static List<double[]> fitted(PartitionFits fits, String notation) {
        SiteModel mixture = fits.model(notation);
        SitePatterns patterns = fits.patterns();
        double smallGain = SMALL_GAIN_PER_BRANCH * fits.topology().root();
        SiteModel plain = fits.model("LG+G4");
        Estimate estimate;
        try (LikelihoodKernel kernel = fits.open(plain)) {
            estimate = fits.search(plain, kernel).from(Estimate.first(fits.topology()), true, smallGain);
        }
        try (LikelihoodKernel full = fits.open(mixture)) {

            estimate = stretched(fits, estimate, mixture.process(estimate.values(mixture)), full);
            // A cut holds the fit near where it was made. So it is made again, until it leaves out little at the fit's
            // end.
            for (int round = 0; ; round++) {
                SiteProcess process = mixture.process(estimate.values(mixture));
                PatternLikelihoods whole = full.byPattern(fits.topology(), estimate.lengths(), process);

                if (round == MOST_CUTS
                        || (round > 0 && whole.total() - estimate.logLikelihood() < MOST_LOST * patterns.sites())) {
                    return means(patterns, process, whole);
                }
                Optional<LikelihoodKernel> cut =
                        fits.backend(mixture).openRestricted(patterns, likely(patterns, process, whole));
                try {
                    estimate = fits.search(mixture, cut.orElse(full)).from(estimate, true, smallGain);
                } finally {
                    cut.ifPresent(LikelihoodKernel::close);
                }
            }
        }
    }

    /** A mixture sees changes that one matrix misses, so its tree is longer. */
    private static Estimate stretched(
            PartitionFits fits, Estimate start, SiteProcess process, LikelihoodKernel kernel) {
        Estimate best = new Estimate(Double.NEGATIVE_INFINITY, start.lengths(), start.coordinates());
        for (int step = 0; step <= MOST_STRETCHES; step++) {
            fits.job().proceed();
            double factor = Math.pow(STRETCH, step);
            double[] lengths = Arrays.stream(start.lengths())
                    .map(length -> factor * length)
                    .toArray();
            double value = kernel.logLikelihood(fits.topology(), lengths, process);
            if (!(value > best.logLikelihood())) {
                break;
            }
            best = new Estimate(value, lengths, start.coordinates());
        }
        return best;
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
        return means(patterns, mixture, kernel.byPattern(topology, lengths, mixture));
    }

    private static List<double[]> means(SitePatterns patterns, SiteProcess mixture, PatternLikelihoods likelihoods) {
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
