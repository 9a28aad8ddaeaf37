package org.varve.models.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.apache.commons.math3.distribution.MultivariateNormalDistribution;
import org.junit.jupiter.api.Test;
import org.varve.api.model.ClockModel;
import org.varve.api.model.RateDensity;

class ClockTest {
    private static RateDensity.Fork fork() {
        RateDensity.Fork fork = new RateDensity.Fork();
        fork.logRateAbove = -1;
        fork.durationAbove = 0.6;
        fork.leftDuration = 1;
        fork.rightDuration = 2.4;
        fork.left = -1.3;
        fork.right = -0.2;
        return fork;
    }

    private static void check(ClockModel clock, double[] means, double[][] covariance) {
        RateDensity density = clock.density(0.5, new double[] {0.8}).orElseThrow();
        RateDensity.Fork fork = fork();
        double expected = Math.log(
                new MultivariateNormalDistribution(means, covariance).density(new double[] {fork.left, fork.right}));
        assertThat(density.logDensity(fork)).isCloseTo(expected, within(1e-12));
        density.standardise(fork);
        double determinant = covariance[0][0] * covariance[1][1] - covariance[0][1] * covariance[1][0];
        assertThat(-(fork.left * fork.left + fork.right * fork.right + Math.log(determinant)) / 2
                        - Math.log(2 * Math.PI))
                .isCloseTo(expected, within(1e-12));
        density.realise(fork);
        assertThat(new double[] {fork.left, fork.right}).containsExactly(new double[] {-1.3, -0.2}, within(1e-12));
    }

    @Test
    void lognormalRatesHaveTheClocksMean() {
        check(new LognormalClock(), new double[] {Math.log(0.5) - 0.32, Math.log(0.5) - 0.32}, new double[][] {
            {0.64, 0}, {0, 0.64}
        });
    }

    @Test
    void autocorrelatedRatesShareHalfTheBranchAbove() {
        check(new AutocorrelatedClock(), new double[] {-1 - 0.8 * 0.32, -1 - 1.5 * 0.32}, new double[][] {
            {0.8 * 0.64, 0.3 * 0.64}, {0.3 * 0.64, 1.5 * 0.64}
        });
    }
}
