package org.varve.models.clock;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.ClockModel;
import org.varve.api.model.Domain;
import org.varve.api.model.LognormalRates;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.RateDensity;
import org.varve.text.Numbers;

/** Geometric Brownian motion of the rate, observed at the midpoint of each branch (Rannala and Yang 2007). */
@Component
public final class AutocorrelatedClock implements ClockModel {
    @Override
    public String name() {
        return "autocorrelated";
    }

    @Override
    public String description() {
        return "The log rate drifts along the tree, with the variance sigma squared per unit of time.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Rannala and Yang 2007", "Systematic Biology 56: 453–466"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        // By default, the drift from root to tip has the spread that the lognormal clock's default has.
        return List.of(new ParameterDeclaration(
                "clock_sigma",
                Domain.POSITIVE,
                List.of(),
                -0.5,
                (timeScale, taxa) -> "exponential(mean=" + Numbers.rounded(0.5 / Math.sqrt(timeScale), 12) + ")"));
    }

    @Override
    public Optional<RateDensity> density(double meanRate, double[] values) {
        return Optional.of(new Brownian(values[0] * values[0] / 2));
    }

    /**
     * The left rate given the one above, then the right given both.
     *
     * @param spread the variance gained over half a branch, per unit of its whole duration
     */
    private record Brownian(double spread) implements LognormalRates {
        @Override
        public double variance() {
            return 2 * spread;
        }

        private double leftVariance(Fork fork) {
            return spread * (fork.durationAbove + fork.leftDuration);
        }

        private double leftMean(Fork fork) {
            return fork.logRateAbove - leftVariance(fork) / 2;
        }

        private static double regression(Fork fork) {
            return fork.durationAbove / (fork.durationAbove + fork.leftDuration);
        }

        private double rightVariance(Fork fork) {
            return spread * (fork.rightDuration + regression(fork) * fork.leftDuration);
        }

        private double rightMean(Fork fork) {
            return fork.logRateAbove
                    - spread * (fork.durationAbove + fork.rightDuration) / 2
                    + regression(fork) * (fork.left - leftMean(fork));
        }

        @Override
        public double logDensity(Fork fork) {
            double left = fork.left - leftMean(fork);
            double right = fork.right - rightMean(fork);
            double leftVariance = leftVariance(fork);
            double rightVariance = rightVariance(fork);
            return -(left * left / leftVariance
                            + right * right / rightVariance
                            + Math.log(4 * Math.PI * Math.PI * leftVariance * rightVariance))
                    / 2;
        }

        @Override
        public void standardise(Fork fork) {
            fork.right = (fork.right - rightMean(fork)) / Math.sqrt(rightVariance(fork));
            fork.left = (fork.left - leftMean(fork)) / Math.sqrt(leftVariance(fork));
        }

        @Override
        public void realise(Fork fork) {
            fork.left = leftMean(fork) + fork.left * Math.sqrt(leftVariance(fork));
            fork.right = rightMean(fork) + fork.right * Math.sqrt(rightVariance(fork));
        }
    }
}
