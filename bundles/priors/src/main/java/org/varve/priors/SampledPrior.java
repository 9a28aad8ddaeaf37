package org.varve.priors;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.model.Chronology;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.phylo.Topology;
import org.varve.support.Mixing;
import org.varve.support.Providers;
import org.varve.support.Seeds;

/** Draws from a prior that does not factorise. */
final class SampledPrior {
    private static final int TUNING = 200;
    private static final int MOST_THINNING = 64;

    /** The draws by node, and the lowest effective sample size among the nodes. */
    record Drawn(double[][] ages, double ess) {}

    private SampledPrior() {}

    static Drawn draw(Chronology chronology, long seed, int ess, Job job) {
        Topology topology = chronology.topology();
        Sampler.Chains chains = Providers.only(job, Sampler.class)
                .prepare(
                        new DatingModel(chronology, null, new SequenceData.None()),
                        null,
                        Seeds.stream(seed, "effective prior").nextLong(),
                        null,
                        job::progress);
        try (Chain first = chains.open(0, null);
                Chain second = chains.open(1, null)) {
            List<Chain> both = List.of(first, second);
            both.forEach(chain -> chain.advance(TUNING, true));
            int length = 3 * ess / 2;
            for (int thinning = 1; ; ) {
                job.progress("Sampling the effective priors");
                double[][][] ages = new double[topology.nodes()][2][length];
                for (int i = 0; i < 2 * length; i++) {
                    both.get(i % 2).advance(thinning, false);
                    double[] drawn = both.get(i % 2).draw().ages();
                    for (int node = topology.tips(); node < drawn.length; node++) {
                        ages[node][i % 2][i / 2] = drawn[node];
                    }
                }
                double lowest = IntStream.range(topology.tips(), topology.nodes())
                        .mapToDouble(node -> Mixing.ofValues(ages[node]).ess())
                        .min()
                        .orElseThrow();
                if (lowest >= ess || thinning == MOST_THINNING) {
                    if (lowest < ess) {
                        job.notice("The effective priors mix slowly: their lowest ESS is " + (long) lowest
                                + ", so their figures are rough.");
                    }
                    return new Drawn(
                            Arrays.stream(ages)
                                    .map(halves -> Arrays.stream(halves)
                                            .flatMapToDouble(Arrays::stream)
                                            .toArray())
                                    .toArray(double[][]::new),
                            lowest);
                }
                thinning = (int) Math.min(MOST_THINNING, Math.ceil(1.3 * thinning * ess / Math.max(1, lowest)));
            }
        }
    }
}
