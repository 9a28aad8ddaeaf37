package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.Collections;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What a quadratic misses along one edge's axis. An edge with few substitutions has a skewed likelihood, so the
 * remainder is measured at some points, divided by the cube of their distance, and interpolated. Beyond them it is
 * constant, so it can never make the surrogate improper.
 */
public record Remainder(double[] distances, double[] cubics) {
    static final Remainder NONE = new Remainder(new double[0], new double[0]);

    /** An edge whose centre is more standard deviations than this from 0 is quadratic enough. */
    private static final double FAR_FROM_ZERO = 25;

    private static final double[] DEVIATIONS = {-3.5, -2.2, -1.1, 1.2, 2.5, 4};

    /** No probe goes below these fractions of the centre. */
    private static final double[] FLOORS = {0.1, 0.3, 0.6, 1, 1, 1};

    /** Probes {@code rise}, the exact change in log likelihood at a distance from the centre. */
    static Remainder measure(double centre, double slope, double precision, DoubleUnaryOperator rise) {
        double sd = Math.min(centre, 1 / Math.sqrt(Math.max(precision, 0)));
        if (centre > FAR_FROM_ZERO * sd) {
            return NONE;
        }
        double[] distances = new double[DEVIATIONS.length];
        Arrays.setAll(distances, k -> Math.max(DEVIATIONS[k] * sd, (FLOORS[k] - 1) * centre));
        return new Remainder(
                distances,
                Arrays.stream(distances)
                        .map(d -> (rise.applyAsDouble(d) - d * (slope - precision * d / 2)) / (d * d * d))
                        .toArray());
    }

    double at(double distance) {
        int last = distances.length - 1;
        if (last < 0) {
            return 0;
        }
        double d = Math.max(distances[0], Math.min(distances[last], distance));
        int k = 1;
        while (distances[k] < d) {
            k++;
        }
        return d
                * d
                * d
                * (cubics[k - 1]
                        + (cubics[k] - cubics[k - 1]) * (d - distances[k - 1]) / (distances[k] - distances[k - 1]));
    }

    /** Equally many numbers for each remainder, NaN for none. */
    static double[] save(Remainder[] remainders) {
        return Arrays.stream(remainders)
                .flatMapToDouble(one -> one.distances.length == 0
                        ? DoubleStream.generate(() -> Double.NaN).limit(2L * DEVIATIONS.length)
                        : DoubleStream.concat(Arrays.stream(one.distances), Arrays.stream(one.cubics)))
                .toArray();
    }

    static Remainder[] load(double[] saved) {
        int size = DEVIATIONS.length;
        return IntStream.range(0, saved.length / (2 * size))
                .map(axis -> 2 * size * axis)
                .mapToObj(at -> Double.isNaN(saved[at])
                        ? NONE
                        : new Remainder(
                                Arrays.copyOfRange(saved, at, at + size),
                                Arrays.copyOfRange(saved, at + size, at + 2 * size)))
                .toArray(Remainder[]::new);
    }

    static Remainder[] none(int axes) {
        return Collections.nCopies(axes, NONE).toArray(Remainder[]::new);
    }
}
