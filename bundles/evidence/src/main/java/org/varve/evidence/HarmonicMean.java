package org.varve.evidence;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.trees.EvidenceEstimator;

/** The harmonic mean of the posterior's likelihoods, for comparison with old papers alone. */
@Component
public final class HarmonicMean implements EvidenceEstimator {
    @Override
    public String name() {
        return "harmonic-mean";
    }

    @Override
    public String description() {
        return "The harmonic mean, which is biased. Do not choose between models by it.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Newton and Raftery 1994", "Journal of the Royal Statistical Society B 56: 3–48"));
    }

    @Override
    public double[] powers() {
        return new double[] {1};
    }

    @Override
    public Optional<String> caveat() {
        return Optional.of(
                "BIASED: the harmonic mean overstates the marginal likelihood, often by tens of log units, and its standard error does not show that. Do not choose between models by it.");
    }

    @Override
    public Estimate estimate(double[] powers, double[][] draws) {
        double[][] influences = {new double[draws[0].length]};
        return new Estimate(-SteppingStone.logMeanExp(draws[0], -1, influences[0]), influences, 0);
    }
}
