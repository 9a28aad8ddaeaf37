package org.varve.api.trees;

import java.nio.file.Path;
import java.util.List;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;

/** Runs an estimator on a model, for commands that compare models. */
public interface MarginalLikelihoods extends Provider {
    /** The draws of U at one power of a path, and the error that they add to the estimate. */
    record Stone(String path, double power, int draws, double mean, double sd, double ess, double standardError) {}

    /**
     * A log marginal likelihood.
     *
     * @param converged whether the error reached its target
     * @param verdict why not, if it did not
     * @param findings the peaks of the posterior, in sentences
     */
    record Evidence(
            double logValue,
            double standardError,
            List<Stone> stones,
            boolean converged,
            String verdict,
            List<String> findings) {}

    /**
     * Works in a folder that the caller has recorded and locked, or goes on from the snapshots there.
     *
     * @param options the common options, with a seed
     * @param error the standard error to reach
     */
    Evidence estimate(
            Path folder, Analysis analysis, EvidenceEstimator estimator, double error, Arguments options, Job job);
}
