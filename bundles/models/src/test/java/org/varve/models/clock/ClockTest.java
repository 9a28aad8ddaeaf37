package org.varve.models.clock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.distribution.MultivariateNormalDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.ClockModel;
import org.varve.api.model.GammaRates;
import org.varve.api.model.RateDensity;
import org.varve.statistics.Sample;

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

    /** The expected values are those of Commons Math's gamma density of a length, with the mean v and the variance σ²v. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-4, 0.03, 0.8, 40})
    void whiteNoiseLengthsAreGamma(double variance) {
        RateDensity density =
                new WhiteNoiseClock().density(0.5, new double[] {variance}).orElseThrow();
        RateDensity.Fork fork = fork();
        double leftLogRate = Math.log(0.5) - 0.5 * Math.sqrt(variance);
        fork.left = leftLogRate;
        fork.rightDuration = 0;
        fork.right = Double.NaN;
        GammaDistribution length = new GammaDistribution(0.5 / variance, variance);
        assertThat(density.logDensity(fork))
                .isCloseTo(length.logDensity(Math.exp(leftLogRate)) + leftLogRate, within(1e-9));
        density.standardise(fork);
        assertThat(new NormalDistribution().cumulativeProbability(fork.left))
                .isCloseTo(length.cumulativeProbability(Math.exp(leftLogRate)), within(1e-9));
        density.realise(fork);
        assertThat(fork.left).isCloseTo(leftLogRate, within(1e-8));
    }

    @Test
    void exponentialRatesHaveTheClocksMean() {
        assertThat(new ExponentialClock()
                        .density(0.5, new double[0])
                        .orElseThrow()
                        .logDensity(fork()))
                .isCloseTo(2 * Math.log(2) - 2 * Math.exp(-1.3) - 1.3 - 2 * Math.exp(-0.2) - 0.2, within(1e-12));
    }

    /** The moments of a log gamma variable are the digamma and trigamma functions. At the least shape, most rates underflow. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-5, 0.2, 1, 300})
    void drawsAndScoresHaveTheMomentsOfALogGamma(double shape) {
        GammaRates rates =
                (GammaRates) new WhiteNoiseClock().density(1, new double[] {1}).orElseThrow();
        RandomGenerator random = new SplittableRandom(1);
        RateDensity.Fork fork = fork();
        fork.leftDuration = shape;
        for (DoubleSupplier source : List.<DoubleSupplier>of(() -> rates.draw(shape, random), () -> {
            fork.left = random.nextGaussian();
            fork.right = 0;
            rates.realise(fork);
            return fork.left;
        })) {
            Sample sample = new Sample(DoubleStream.generate(source).limit(6400).toArray());
            double sd = Math.sqrt(Gamma.trigamma(shape));
            assertThat(sample.mean()).isCloseTo(Gamma.digamma(shape) - Math.log(shape), within(4 * sd / 80));
            assertThat(sample.sd()).isCloseTo(sd, within(4 * Math.sqrt(2) * sd / 80));
        }
    }

    @Test
    void autocorrelatedRatesShareHalfTheBranchAbove() {
        check(new AutocorrelatedClock(), new double[] {-1 - 0.8 * 0.32, -1 - 1.5 * 0.32}, new double[][] {
            {0.8 * 0.64, 0.3 * 0.64}, {0.3 * 0.64, 1.5 * 0.64}
        });
    }
}
