package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The five edges of a tree of four taxa, and a sixth axis that is no edge. The expected values are those of a polynomial that is written out. */
class SkewTest {
    private static final double[] CENTRE = {1, 2, 3, 4, 5, 6};
    private static final double[] SDS = {0.1, 0.2, 0.3, 0.1, 0.2};
    private static final int[][] NEIGHBOURS = {{1, 2}, {2, 0}, {4, 0, 1, 3}, {2, 4}, {3, 2}};

    private final RandomGenerator random = new SplittableRandom(1);

    private static double polynomial(double[] point) {
        double[] u = new double[SDS.length];
        Arrays.setAll(u, edge -> (point[edge] - CENTRE[edge]) / SDS[edge]);
        return 0.3 * u[0]
                - 0.2 * u[1] * u[1]
                + 0.1 * u[4] * u[4] * u[4]
                + 0.4 * u[0] * u[2]
                + 0.2 * u[2] * u[2] * u[3]
                - 0.1 * u[2] * u[3] * u[3];
    }

    private static double[] slopes(ToDoubleFunction<double[]> function, double[] point) {
        return IntStream.range(0, SDS.length)
                .mapToDouble(edge -> {
                    double[] moved = point.clone();
                    moved[edge] += 1e-6;
                    return (function.applyAsDouble(moved) - function.applyAsDouble(point)) / 1e-6;
                })
                .toArray();
    }

    private double[] draw(double farthest) {
        return IntStream.range(0, CENTRE.length)
                .mapToDouble(axis -> CENTRE[axis] + SDS[axis % SDS.length] * random.nextDouble(-farthest, farthest))
                .toArray();
    }

    private Skew fitted() {
        List<double[]> points = Stream.generate(() -> draw(2)).limit(2000).toList();
        return SkewFit.of(
                new Skew(CENTRE, SDS, NEIGHBOURS),
                points,
                points.stream()
                        .map(point -> slopes(SkewTest::polynomial, point))
                        .toList());
    }

    @Test
    void slopesGiveThePolynomialBack() {
        Skew skew = new Skew(CENTRE, SDS, NEIGHBOURS).load(fitted().save());
        for (int round = 0; round < 100; round++) {
            double[] point = draw(2);
            assertThat(skew.at(point)).isCloseTo(polynomial(point), within(0.03));
        }
    }

    @Test
    void aRiseIsTheDifferenceOfTwoValuesEvenWhereScoresAreCutOff() {
        Skew skew = fitted();
        for (int round = 0; round < 100; round++) {
            double[] from = draw(6);
            double[] elsewhere = draw(6);
            int[] axes = IntStream.range(0, from.length)
                    .filter(axis -> random.nextBoolean())
                    .toArray();
            double[] to = from.clone();
            Arrays.stream(axes).forEach(axis -> to[axis] = elsewhere[axis]);
            double[] distances = new double[from.length];
            Arrays.setAll(distances, axis -> to[axis] - from[axis]);
            assertThat(skew.rise(axes, axes.length, distances, from))
                    .isCloseTo(skew.at(to) - skew.at(from), within(1e-10));
        }
    }

    @Test
    void itsSlopeIsThatOfItsValuesEvenWhereScoresAreCutOff() {
        Skew skew = fitted();
        for (int round = 0; round < 100; round++) {
            double[] point = draw(6);
            double[] slope = new double[point.length];
            skew.addSlope(point, slope);
            assertThat(Arrays.copyOf(slope, SDS.length)).containsExactly(slopes(skew::at, point), within(1e-3));
        }
    }

    @Test
    void itStopsGrowingFarFromTheCentre() {
        Skew skew = fitted();
        assertThat(skew.at(new double[] {1, 2, 3, 4, 1000, 6})).isCloseTo(0.1 * 4 * 4 * 4, within(0.3));
    }
}
