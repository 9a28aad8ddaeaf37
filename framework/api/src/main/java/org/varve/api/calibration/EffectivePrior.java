package org.varve.api.calibration;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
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
     */
    record Marginals(String method, Map<Ancestor, Density> byNode) {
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
}
