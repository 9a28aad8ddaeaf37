package org.varve.api.calibration;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;
import org.varve.api.model.TreeModel;

/** Finds what the calibrations and the tree prior say together about each node's age. */
public interface EffectivePrior extends Provider {
    /**
     * The marginal priors.
     *
     * @param method how they were found, in words
     * @param byNode for each internal node
     */
    record Marginals(String method, Map<Integer, Density> byNode) {
        public Density of(int node) {
            return requireNonNull(byNode.get(node));
        }
    }

    /** The marginals of all internal nodes. If they must be sampled, each gets the effective sample size {@code ess}. */
    Marginals compute(Chronology chronology, long seed, int ess, Job job);

    /** The marginals of some nodes over all the topologies of a dated model, by their place in the list. */
    Marginals sample(TreeModel model, List<Ancestor> nodes, long seed, int ess, Job job);
}
