package org.varve.priors;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.Parallel;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.sampling.Snapshot;
import org.varve.statistics.Mixing;

/** Draws from a prior that does not factorise. */
final class SampledPrior {
    private static final String METHOD = "sampling";
    private static final int MOST_THINNING = 64;
    /** Each chain makes so many draws, however little work is allowed. */
    private static final int FEWEST_DRAWS = 100;
    /** An iteration without sequences takes as long as this many times its {@link Model#work} takes with them. */
    private static final double COST = 15;

    /** The same on a given tree of living taxa, where the ages' terms are not coupled. */
    private static final double COST_BY_NODE = 6;
    /** About a tenth of a second. */
    private static final double WORK_BETWEEN_REPORTS = 1e8;

    /** The draws of each node, the lowest effective sample size among them, and whether the work ran out first. */
    record Drawn(double[][] ages, double ess, boolean cut) {
        EffectivePrior.Marginals marginals(List<Ancestor> nodes) {
            Map<Ancestor, Density> byNode = new HashMap<>();
            List<GridDensity> densities = Parallel.map(ages.length, Parallel.COARSE, k -> GridDensity.ofDraws(ages[k]));
            IntStream.range(0, nodes.size()).forEach(k -> byNode.put(nodes.get(k), densities.get(k)));
            return new EffectivePrior.Marginals("sampling, with a lowest ESS of " + (long) ess, byNode, ess);
        }
    }

    private final PriorChains chains;
    private final int nodes;
    private final int ess;
    private final int least;
    private final double iterationWork;
    private final Job job;
    /** The draws of each chain at which the ESS is next judged. */
    private int wanted;

    private SampledPrior(PriorChains chains, Model model, int nodes, int ess, Optional<Snapshot> earlier, Job job) {
        this.chains = chains;
        this.nodes = nodes;
        this.ess = ess;
        this.job = job;
        least = 3 * ess / 2;
        iterationWork = iterationWork(model);
        wanted = earlier.map(saved -> (int) saved.get("wanted")[0]).orElse(least);
    }

    static double iterationWork(Model model) {
        boolean byNode = model.hasFixedNodes()
                && model.tipTable().isEmpty()
                && !model.chronology().treePrior().conditionsOnCalibrations();
        return (byNode ? COST_BY_NODE : COST) * model.withoutSequences().work();
    }

    /** The ages of some nodes over all the model's topologies. */
    static Drawn draw(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
        return draw(model, nodes, seed, ess, Double.POSITIVE_INFINITY, KeptPriors.NOWHERE, job);
    }

    /** The same for no more than some work. That only cuts the chains short, so with more they go on from what was kept. */
    static Drawn draw(Model model, List<Ancestor> nodes, long seed, int ess, double work, KeptPriors kept, Job job) {
        Optional<Snapshot> earlier = kept.read(METHOD);
        try (PriorChains chains = new PriorChains(model, nodes, seed, earlier.orElse(null), job)) {
            SampledPrior prior = new SampledPrior(chains, model, nodes.size(), ess, earlier, job);
            try {
                Drawn drawn = prior.run(work);
                prior.save(kept);
                return drawn;
            } catch (JobStopped e) {
                prior.save(kept);
                throw e;
            }
        }
    }

    private void save(KeptPriors kept) {
        if (chains.hasMoved()) {
            kept.write(METHOD, arrays -> {
                arrays.put("wanted", new double[] {wanted});
                chains.save(arrays);
            });
        }
    }

    private Drawn run(double work) {
        double allowed = Math.max(PriorChains.TUNING + FEWEST_DRAWS, work / (2 * iterationWork));
        while (true) {
            boolean cut = !extend(allowed);
            double lowest = Collections.min(Parallel.map(
                    nodes,
                    Parallel.COARSE,
                    k -> Mixing.ofValues(chains.series(k)).ess()));
            if (cut || lowest >= ess || (long) chains.thinning() * chains.length() >= (long) MOST_THINNING * least) {
                if (!cut && lowest < ess) {
                    job.notice("The effective priors mix slowly: their lowest ESS is " + (long) lowest
                            + ", so their figures are rough.");
                }
                return new Drawn(
                        IntStream.range(0, nodes)
                                .mapToObj(k -> Arrays.stream(chains.series(k))
                                        .flatMapToDouble(Arrays::stream)
                                        .toArray())
                                .toArray(double[][]::new),
                        lowest,
                        cut);
            }
            // No iteration is thrown away: the chains go on, and keep every other draw when they have too many.
            wanted = (int) Math.ceil(chains.length() * Math.min(4, 1.1 * ess / Math.max(1, lowest)));
            for (; wanted > 4 * least; wanted /= 2) {
                chains.thin();
            }
        }
    }

    /** Draws what is wanted, and returns false if that would take more iterations than are allowed. */
    private boolean extend(double allowed) {
        while (chains.length() < wanted) {
            double affordable = Math.floor((allowed - chains.iterations()) / chains.thinning());
            if (affordable < 1) {
                return false;
            }
            job.progress("Sampling the effective priors: " + 2 * chains.length() + " draws of " + 2 * wanted);
            double batch = Math.ceil(WORK_BETWEEN_REPORTS / iterationWork / chains.thinning());
            chains.advance((int) Math.min(batch, Math.min(affordable, wanted - chains.length())));
        }
        return true;
    }
}
