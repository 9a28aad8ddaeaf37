package org.varve.evidence;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.trees.EvidenceEstimator;

/**
 * The integral of the mean of U over the power (Lartillot and Philippe 2006). The mean's slope is U's variance, which
 * corrects the trapezoids (Friel et al. 2014).
 */
@Component
public final class PathSampling implements EvidenceEstimator {
    /** The corrected rule's error falls with the fourth power of the spacing, so it is 1/15 of the change at half as many powers. */
    private static final double RICHARDSON = 15;

    @Override
    public String name() {
        return "path-sampling";
    }

    @Override
    public String description() {
        return "Thermodynamic integration from the prior to the posterior.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Lartillot and Philippe 2006", "Systematic Biology 55: 195–207"));
    }

    @Override
    public double[] powers() {
        return Powers.beta(24, 0.25);
    }

    @Override
    public Estimate estimate(double[] powers, double[][] draws) {
        double[][] influences = new double[powers.length][0];
        double fine = integrate(powers, draws, IntStream.range(0, powers.length).toArray(), influences);
        double coarse = integrate(
                powers,
                draws,
                IntStream.range(0, powers.length)
                        .filter(k -> k % 2 == 0 || k == powers.length - 1)
                        .toArray(),
                new double[powers.length][]);
        return new Estimate(fine, influences, Math.abs(fine - coarse) / RICHARDSON);
    }

    private static double integrate(double[] powers, double[][] draws, int[] used, double[][] influences) {
        double sum = 0;
        for (int i = 0; i < used.length; i++) {
            double below = powers[used[i]] - powers[used[Math.max(0, i - 1)]];
            double above = powers[used[Math.min(used.length - 1, i + 1)]] - powers[used[i]];
            double mean = Arrays.stream(draws[used[i]]).average().orElseThrow();
            influences[used[i]] = Arrays.stream(draws[used[i]])
                    .map(draw -> (above + below) / 2 * draw
                            + (above * above - below * below) / 12 * (draw - mean) * (draw - mean))
                    .toArray();
            sum += Arrays.stream(influences[used[i]]).average().orElseThrow();
        }
        return sum;
    }
}
