package org.varve.api.trees;

import java.util.Optional;
import org.varve.api.Provider;

/**
 * Estimates ln(Z₁/Z₀) from samples of the densities q exp(βU), where Z is their integral. U is the log likelihood, and q
 * the prior, unless the path starts from a reference.
 */
public interface EvidenceEstimator extends Provider {
    /**
     * An estimate.
     *
     * @param influences by power and draw: to first order, the estimate's error is the sum over powers of their means
     * @param discretisation the error that more draws would not remove, but more powers would
     */
    record Estimate(double logRatio, double[][] influences, double discretisation) {}

    /** The first powers, rising. More may be put between them. */
    double[] powers();

    /** Whether the path starts from a density that is fitted to the posterior. */
    default boolean usesReference() {
        return false;
    }

    /** Why the estimate cannot be trusted, if it cannot. Such an estimator gets no target for its error. */
    default Optional<String> caveat() {
        return Optional.empty();
    }

    /** From each power's draws of U. */
    Estimate estimate(double[] powers, double[][] draws);
}
