package org.varve.inference.outline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are the moments and masses of the stated densities. */
class OutlinesTest {
    private static final int DRAWS = 60_000;
    private static final double EULER = 0.5772156649;

    private final RandomGenerator random = new SplittableRandom(1);
    private double accepted;

    /** e^x is exponential, y is a standard normal beside it, and z follows a parabola in y with the SD 0.2. */
    private static double bent(double[] point) {
        return point[0]
                - Math.exp(point[0])
                - point[1] * point[1] / 2
                - Math.pow((point[2] - 0.4 * point[1] * point[1]) / 0.2, 2) / 2;
    }

    /** A fifth of the mass lies around (0, 0) with the SD 0.1, and the rest around (1, 2.5) with the SD 0.3. */
    private static double twoPeaks(double[] point) {
        return Math.log(0.2 * normal(point, 0, 0, 0.1) + 0.8 * normal(point, 1, 2.5, 0.3));
    }

    private static double normal(double[] point, double x, double y, double sd) {
        return Math.exp(-Math.pow(Math.hypot(point[0] - x, point[1] - y) / sd, 2) / 2) / (sd * sd);
    }

    private List<double[]> chain(
            ToDoubleFunction<double[]> logDensity, double[] start, ToDoubleFunction<double[]> move) {
        double[][] draws = new double[DRAWS][];
        double[] point = start;
        for (int i = 0; i < DRAWS; i++) {
            double[] next = point.clone();
            double logRatio =
                    move.applyAsDouble(next) + logDensity.applyAsDouble(next) - logDensity.applyAsDouble(point);
            if (Math.log(random.nextDouble()) < logRatio) {
                point = next;
                accepted += 1.0 / DRAWS;
            }
            draws[i] = point;
        }
        return List.of(draws);
    }

    private static double mean(List<double[]> draws, ToDoubleFunction<double[]> quantity) {
        return draws.stream().mapToDouble(quantity).average().orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.2, 1})
    void drawsOnASkewedAndBentDensityAreMostlyAcceptedAndHaveItsMeans(double share) {
        Outlines outlines = Outlines.of(OutlinesTest::bent, new double[] {1, 1, 1}, 0, random)
                .orElseThrow();
        List<double[]> draws =
                chain(OutlinesTest::bent, outlines.peak(), point -> outlines.redraw(point, share, random));
        assertThat(accepted).isGreaterThan(0.6);
        assertThat(mean(draws, point -> point[0])).isCloseTo(-EULER, within(0.05));
        assertThat(mean(draws, point -> point[1] * point[1])).isCloseTo(1, within(0.06));
        assertThat(mean(draws, point -> point[2])).isCloseTo(0.4, within(0.03));
    }

    @Test
    void walksKeepADensityThatTheOutlinesDoNotSuit() {
        Outlines outlines =
                Outlines.of(OutlinesTest::bent, new double[3], 0, random).orElseThrow();
        List<double[]> draws = chain(
                point -> -Arrays.stream(point).map(x -> (x - 1) * (x - 1) / 2).sum(), new double[3], point -> {
                    outlines.walk(point, 0.3 * random.nextGaussian(), random);
                    return 0;
                });
        IntStream.range(0, 3)
                .forEach(k -> assertThat(mean(draws, point -> point[k])).isCloseTo(1, within(0.1)));
    }

    @Test
    void theSearchFindsAGreaterPeakAndDrawsWeighBoth() {
        Outlines outlines =
                Outlines.of(OutlinesTest::twoPeaks, new double[2], 3, random).orElseThrow();
        assertThat(outlines.peak()).containsExactly(new double[] {1, 2.5}, within(0.05));
        assertThat(outlines.gain()).isCloseTo(Math.log(4), within(0.1));
        List<double[]> draws =
                chain(OutlinesTest::twoPeaks, new double[2], point -> outlines.redraw(point, 0.5, random));
        assertThat(mean(draws, point -> point[1] < 1 ? 1 : 0)).isCloseTo(0.2, within(0.02));
    }

    @Test
    void savedOutlinesGiveTheSameDraws() {
        Outlines outlines =
                Outlines.of(OutlinesTest::twoPeaks, new double[2], 3, random).orElseThrow();
        assertThat(draws(Outlines.load(outlines.save()))).containsExactly(draws(outlines));
    }

    private static double[] draws(Outlines outlines) {
        RandomGenerator own = new SplittableRandom(2);
        double[] point = new double[2];
        return DoubleStream.generate(() -> outlines.redraw(point, 1, own) + point[0] + outlines.gain())
                .limit(50)
                .toArray();
    }

    @Test
    void aPeakOnAWallHasNoOutline() {
        assertThat(Outlines.of(
                        point -> point[0] > 0 ? Double.NEGATIVE_INFINITY : point[0] - point[1] * point[1],
                        new double[2],
                        2,
                        random))
                .isEmpty();
    }
}
