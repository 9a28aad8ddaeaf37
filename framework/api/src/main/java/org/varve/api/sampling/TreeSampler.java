package org.varve.api.sampling;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.varve.api.Provider;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.TreeModel;
import org.varve.phylo.Constraint;

/** Samples topologies, with their branches and parameters. */
public interface TreeSampler extends Provider {
    /** A density that is close to a posterior, and needs no likelihood. Only the sampler that fitted it can use it. */
    interface Reference {
        /** The log of the prior mean of reference/prior, with its standard error; empty if it must be estimated. */
        Optional<double[]> logMass();
    }

    /** A factor on the prior of the trees that obey a constraint. Where several apply, the largest counts. */
    record Bias(Constraint constraint, double logWeight) {}

    /**
     * The density to sample: prior × likelihood^a × (reference/prior)^b × the bias.
     *
     * @param heated how many chains with lower powers of the likelihood exchange states with the one that is read
     */
    record Target(
            double likelihoodPower,
            @Nullable Reference reference,
            double referencePower,
            List<Bias> biases,
            int heated) {
        public static Target posterior(int heated) {
            return new Target(1, null, 0, List.of(), heated);
        }
    }

    /** One chain. Its states depend on its seed and on its count of iterations, not on how calls divide them. */
    interface TreeChain extends Walk<TreeDraw> {
        /** Takes over the state of a draw from another chain on the same taxa and parameters. */
        void moveTo(Snapshot other);
    }

    /**
     * Opens a chain at a random start, or where its snapshot left it.
     *
     * @param backend null to ignore the sequences
     */
    TreeChain open(
            TreeModel model,
            Target target,
            @Nullable LikelihoodBackend backend,
            long seed,
            @Nullable Snapshot snapshot);

    Reference fit(TreeModel model, List<TreeDraw> posterior, long seed);
}
