package org.varve.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MixingTest {
    private static double[][] autoregressive(double correlation, int length) {
        RandomGenerator random = new SplittableRandom(1);
        double[][] chains = new double[2][length];
        for (double[] chain : chains) {
            for (int i = 1; i < length; i++) {
                chain[i] = correlation * chain[i - 1] + random.nextGaussian();
            }
        }
        return chains;
    }

    /** An AR(1) series has the ESS n (1 - ρ)/(1 + ρ). */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.5, 0.9})
    void theEssOfAnAutoregressiveSeriesIsKnown(double correlation) {
        Mixing mixing = Mixing.of(autoregressive(correlation, 100_000), Mixing.normalScores(200_000));
        assertThat(mixing.ess()).isCloseTo(200_000 * (1 - correlation) / (1 + correlation), withinPercentage(8));
        assertThat(mixing.rhat()).isCloseTo(1, within(0.002));
    }

    @Test
    void chainsThatDisagreeFailEvenBehindAnOutlier() {
        double[][] chains = autoregressive(0, 1000);
        Arrays.setAll(chains[1], i -> chains[1][i] + 1);
        // Half-chain means of 0, 0, 1 and 1 have the variance 1/3.
        assertThat(Mixing.ofValues(chains).rhat()).isCloseTo(Math.sqrt(4 / 3.0), within(0.04));
        chains[0][5] = 1e6;
        assertThat(Mixing.ofValues(chains).rhat()).isLessThan(1.01);
        assertThat(Mixing.of(chains, Mixing.normalScores(2000)).rhat()).isGreaterThan(1.1);
    }

    @Test
    void aStuckChainHasNoEss() {
        assertThat(Mixing.ofValues(new double[][] {{0.1, 0.1, 0.1, 0.1, 0.1, 0.1}, {0.1, 0.1, 0.1, 0.1, 0.1, 0.1}})
                        .ess())
                .isZero();
    }
}
