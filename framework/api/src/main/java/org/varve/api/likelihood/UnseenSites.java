package org.varve.api.likelihood;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * The constant sites that were passed over while N variable ones were collected. With a gamma variable g of the shape N and the rate
 * 1 - Σ L, those of each state are Poisson with the mean g L. Given them, the likelihood needs no correction, and so has histories.
 */
record UnseenSites(LikelihoodBackend backend, SitePatterns seen, int categories) {
    /** No history is drawn with a greater g/N. That depends on g alone, and so keeps the posterior. */
    private static final double MOST_PER_SITE = 100;

    /** With a smaller share of sites that changed twice, as among SNPs, the unseen ones could be any number. */
    private static final double LEAST_CHANGED_TWICE = 0.1;

    boolean areFew() {
        return IntStream.range(0, seen.count())
                        .filter(pattern -> statesAt(pattern) > 2)
                        .mapToLong(seen::weight)
                        .sum()
                >= LEAST_CHANGED_TWICE * seen.sites();
    }

    private int statesAt(int pattern) {
        return Integer.bitCount(IntStream.range(0, seen.taxa())
                .map(taxon -> seen.stateSet(pattern, taxon))
                .filter(set -> Integer.bitCount(set) == 1)
                .reduce(0, (some, others) -> some | others));
    }

    /** Adds their history to that of the seen sites. {@code logs} are ln L by state, and {@code logVarying} is ln(1 - Σ L). */
    SubstitutionCounts addTo(
            SubstitutionCounts drawn,
            double[] logs,
            double logVarying,
            Topology topology,
            double[] lengths,
            SiteProcess process,
            SplittableRandom random) {
        double g = DoubleStream.generate(random::nextExponential)
                        .limit(seen.sites())
                        .sum()
                * Math.exp(-logVarying);
        double logLikelihood =
                g > MOST_PER_SITE * seen.sites() ? Double.NaN : drawn.logLikelihood() - seen.sites() * logVarying;
        int[] counts = new int[logs.length];
        for (int state = 0; state < counts.length && Double.isFinite(logLikelihood); state++) {
            for (double left = g * Math.exp(logs[state]) - random.nextExponential();
                    left > 0;
                    left -= random.nextExponential()) {
                counts[state]++;
            }
        }
        if (Arrays.stream(counts).sum() == 0) {
            return new SubstitutionCounts(drawn.paths(), drawn.counts(), drawn.hazards(), logLikelihood);
        }
        try (LikelihoodKernel kernel = backend.open(seen.constant(state -> counts[state]), categories)) {
            SubstitutionCounts more = kernel.drawSubstitutions(topology, lengths, process, random.nextLong());
            return new SubstitutionCounts(
                    Stream.concat(Arrays.stream(drawn.paths()), Arrays.stream(more.paths()))
                            .toArray(int[][]::new),
                    IntStream.concat(Arrays.stream(drawn.counts()), Arrays.stream(more.counts()))
                            .toArray(),
                    DoubleStream.concat(Arrays.stream(drawn.hazards()), Arrays.stream(more.hazards()))
                            .toArray(),
                    logLikelihood);
        }
    }
}
