package org.varve.api.trees;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;

/** Runs an estimator on a model, for commands that compare models. */
public interface MarginalLikelihoods extends Provider {
    /**
     * A log marginal likelihood.
     *
     * @param stones one row of figures per power
     * @param converged whether the error reached its target
     * @param verdict why not, if it did not
     * @param findings the peaks of the posterior, in sentences
     */
    record Evidence(
            double logValue,
            double standardError,
            List<Map<String, Object>> stones,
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
