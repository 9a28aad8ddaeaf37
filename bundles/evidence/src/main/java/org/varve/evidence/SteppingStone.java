package org.varve.evidence;

import java.util.Arrays;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.trees.EvidenceEstimator;

/** Each ratio of neighbouring integrals is the mean of exp(Δβ U) at the lower power (Xie et al. 2011). */
@Component
public final class SteppingStone implements EvidenceEstimator {
    @Override
    public String name() {
        return "stepping-stone";
    }

    @Override
    public String description() {
        return "Stepping stones from the prior to the posterior.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Xie et al. 2011", "Systematic Biology 60: 150–160"));
    }

    @Override
    public double[] powers() {
        return Powers.beta(24, 0.3);
    }

    @Override
    public Estimate estimate(double[] powers, double[][] draws) {
        double[][] influences = new double[powers.length][0];
        double sum = 0;
        for (int k = 0; k + 1 < powers.length; k++) {
            influences[k] = new double[draws[k].length];
            sum += logMeanExp(draws[k], powers[k + 1] - powers[k], influences[k]);
        }
        return new Estimate(sum, influences, 0);
    }

    /** ln mean exp(factor × draw). Each weight over their mean, less 1, is its draw's influence on that. */
    static double logMeanExp(double[] draws, double factor, double[] influences) {
        double largest = Arrays.stream(draws).map(draw -> factor * draw).max().orElseThrow();
        double mean = Arrays.stream(draws)
                .map(draw -> Math.exp(factor * draw - largest))
                .average()
                .orElseThrow();
        Arrays.setAll(influences, i -> Math.exp(factor * draws[i] - largest) / mean - 1);
        return largest + Math.log(mean);
    }
}
