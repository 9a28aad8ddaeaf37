package org.varve.api.calibration;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;

/** Finds what the calibrations and the tree prior say together about each node's age. */
public interface EffectivePrior extends Provider {
    /**
     * The marginal priors.
     *
     * @param method how they were found, in words
     * @param ess the lowest effective sample size among them, or infinity if they are exact
     */
    record Marginals(String method, Map<Ancestor, Density> byNode, double ess) {
        public Marginals(String method, Map<Ancestor, Density> byNode) {
            this(method, byNode, Double.POSITIVE_INFINITY);
        }

        /** The Kolmogorov distance from the true marginal that chance alone passes once in a hundred times. */
        public double distanceByChance() {
            return 1.63 / Math.sqrt(ess);
        }

        public Density of(Ancestor node) {
            return requireNonNull(byNode.get(node));
        }
    }

    /**
     * The marginals of some nodes of a dated model, over all its topologies. Its sequences play no part.
     *
     * @param ess the effective sample size of each, if they must be sampled
     */
    Marginals compute(Model model, List<Ancestor> nodes, long seed, int ess, Job job);

    /**
     * What a run grants.
     *
     * @param work in the unit of {@link Model#work}. It is counted and never timed, so a seed gives the same result.
     * @param file where costly work is kept, and found again when the run is resumed
     */
    record Allowance(double work, Path file) {}

    /** The same within an allowance; empty if that is too small for figures of any use. */
    default Optional<Marginals> compute(
            Model model, List<Ancestor> nodes, long seed, int ess, Allowance allowance, Job job) {
        return Optional.of(compute(model, nodes, seed, ess, job));
    }
}
