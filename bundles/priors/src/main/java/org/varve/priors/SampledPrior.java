package org.varve.priors;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.TreeSampler;
import org.varve.api.sampling.Walk;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;
import org.varve.statistics.Mixing;
import org.varve.statistics.Seeds;

/** Draws from a prior that does not factorise. */
final class SampledPrior {
    private static final int TUNING = 200;
    private static final int MOST_THINNING = 64;

    /** The draws by node, and the lowest effective sample size among the nodes. */
    record Drawn(double[][] ages, double ess) {
        EffectivePrior.Marginals marginals(int[] nodes) {
            return new EffectivePrior.Marginals(
                    "sampling, with a lowest ESS of " + (long) ess,
                    Arrays.stream(nodes)
                            .boxed()
                            .collect(Collectors.toMap(node -> node, node -> GridDensity.ofDraws(ages[node]))));
        }
    }

    private SampledPrior() {}

    /** The ages of some nodes over all topologies, by their place in the list. */
    static Drawn draw(TreeModel model, List<Ancestor> nodes, long seed, int ess, Job job) {
        TreeSampler sampler = Providers.only(job, TreeSampler.class);
        return draw(
                index -> sampler.open(
                        model.withoutSequences(),
                        TreeSampler.Target.posterior(0),
                        null,
                        Seeds.stream(seed, "effective prior", index).nextLong(),
                        null),
                draw -> nodes.stream()
                        .mapToDouble(node -> draw.ages()[node.in(draw.topology())])
                        .toArray(),
                0,
                nodes.size(),
                ess,
                job);
    }

    static Drawn draw(Chronology chronology, long seed, int ess, Job job) {
        Topology topology = chronology.topology();
        Sampler.Chains chains = Providers.only(job, Sampler.class)
                .prepare(
                        new DatingModel(chronology, null, new SequenceData.None()),
                        null,
                        Seeds.stream(seed, "effective prior").nextLong(),
                        null,
                        job::progress);
        return draw(index -> chains.open(index, null), Draw::ages, topology.tips(), topology.nodes(), ess, job);
    }

    private static <D> Drawn draw(
            IntFunction<Walk<D>> opener, Function<D, double[]> agesOf, int from, int to, int ess, Job job) {
        try (Walk<D> first = opener.apply(0);
                Walk<D> second = opener.apply(1)) {
            List<Walk<D>> both = List.of(first, second);
            both.forEach(chain -> chain.advance(TUNING, true));
            int length = 3 * ess / 2;
            for (int thinning = 1; ; ) {
                job.progress("Sampling the effective priors");
                double[][][] ages = new double[to][2][length];
                for (int i = 0; i < 2 * length; i++) {
                    both.get(i % 2).advance(thinning, false);
                    double[] drawn = agesOf.apply(both.get(i % 2).draw());
                    for (int node = from; node < to; node++) {
                        ages[node][i % 2][i / 2] = drawn[node];
                    }
                }
                double lowest = IntStream.range(from, to)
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
