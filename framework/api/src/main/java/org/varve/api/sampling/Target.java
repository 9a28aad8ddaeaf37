package org.varve.api.sampling;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.Constraint;

/**
 * The density that a chain samples: prior × likelihood^a × (reference/prior)^b × the bias.
 *
 * @param usesLikelihood whether draws have their likelihood, which the target may need even with a = 0
 * @param heated how many chains with lower powers of the likelihood exchange states with the one that is read
 */
public record Target(
        boolean usesLikelihood,
        double likelihoodPower,
        @Nullable Reference reference,
        double referencePower,
        List<Bias> biases,
        int heated) {
    /** A density that is close to a posterior, and needs no likelihood. Only the sampler that fitted it can use it. */
    public interface Reference {
        /** The log of the prior mean of reference/prior, with its standard error; empty if it must be estimated. */
        Optional<double[]> logMass();
    }

    /** A factor on the prior of the trees that obey a constraint. Where several apply, the largest counts. */
    public record Bias(Constraint constraint, double logWeight) {}

    public static Target posterior(int heated) {
        return new Target(true, 1, null, 0, List.of(), heated);
    }
}
