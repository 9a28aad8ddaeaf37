package org.varve.priors;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.runs.Providers;
import org.varve.statistics.Mixing;
import org.varve.statistics.Seeds;

/** Draws from a prior that does not factorise. */
final class SampledPrior {
    private static final int TUNING = 200;
    private static final int DRAWS_BETWEEN_REPORTS = 16;
    private static final int MOST_THINNING = 64;

    /** The draws of each node, and the lowest effective sample size among them. */
    record Drawn(double[][] ages, double ess) {
        EffectivePrior.Marginals marginals(List<Ancestor> nodes) {
            Map<Ancestor, Density> byNode = new HashMap<>();
            IntStream.range(0, nodes.size()).forEach(k -> byNode.put(nodes.get(k), GridDensity.ofDraws(ages[k])));
            return new EffectivePrior.Marginals("sampling, with a lowest ESS of " + (long) ess, byNode);
        }
    }

    private SampledPrior() {}

    private static double[] everyOther(double[] draws) {
        return IntStream.range(0, draws.length / 2)
                .mapToDouble(k -> draws[2 * k + 1])
                .toArray();
    }

    /** The ages of some nodes over all the model's topologies. */
    static Drawn draw(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        Sampler.Chains chains = Providers.only(job, Sampler.class)
                .prepare(
                        model.withoutSequences(),
                        null,
                        Seeds.stream(seed, "effective prior").nextLong(),
                        job::progress);
        int[] fixed = model.hasFixedNodes()
                ? nodes.stream().mapToInt(model.chronology()::node).toArray()
                : new int[0];
        try (Chain first = chains.open(Target.posterior(0), 0, null);
                Chain second = chains.open(Target.posterior(0), 1, null)) {
            List<Chain> both = List.of(first, second);
            both.forEach(chain -> chain.advance(TUNING, true));
            int least = 3 * ess / 2;
            double[][][] ages = new double[nodes.size()][2][0];
            int thinning = 1;
            int length = 0;
            for (int wanted = least; ; ) {

                for (double[][] halves : ages) {
                    halves[0] = Arrays.copyOf(halves[0], wanted);
                    halves[1] = Arrays.copyOf(halves[1], wanted);
                }
                for (int i = 2 * length; i < 2 * wanted; i++) {
                    if (i % DRAWS_BETWEEN_REPORTS == 0) {
                        job.progress("Sampling the effective priors: " + i + " draws of " + 2 * wanted);
                    }
                    both.get(i % 2).advance(thinning, false);
                    Draw draw = both.get(i % 2).draw();
                    for (int k = 0; k < ages.length; k++) {
                        ages[k][i % 2][i / 2] = fixed.length > 0 ? draw.ages()[fixed[k]] : draw.age(nodes.get(k));
                    }
                }
                length = wanted;
                double lowest = Arrays.stream(ages)
                        .mapToDouble(halves -> Mixing.ofValues(halves).ess())
                        .min()
                        .orElseThrow();
                if (lowest >= ess || (long) thinning * length >= (long) MOST_THINNING * least) {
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
                // No iteration is thrown away: the chains go on, and keep every other draw when they have too many.
                wanted = (int) Math.ceil(length * Math.min(4, 1.1 * ess / Math.max(1, lowest)));
                for (; wanted > 4 * least; wanted /= 2) {
                    for (double[][] halves : ages) {
                        Arrays.setAll(halves, chain -> everyOther(halves[chain]));
                    }
                    length /= 2;
                    thinning *= 2;
                }
            }
        }
    }
}
