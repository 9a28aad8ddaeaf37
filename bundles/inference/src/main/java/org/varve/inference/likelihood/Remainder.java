package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * What a quadratic misses along one edge's axis. An edge with few substitutions has a skewed likelihood, so the
 * remainder is found at some points, divided by the cube of their distance, and interpolated. Beyond them it is
 * constant, so it can never make the surrogate improper.
 */
public record Remainder(double[] distances, double[] cubics) {
    static final Remainder NONE = new Remainder(new double[0], new double[0]);

    /** An edge whose centre is more standard deviations than this from 0 is quadratic enough. */
    private static final double FAR_FROM_ZERO = 25;

    private static final double[] DEVIATIONS = {-3.5, -2.2, -1.1, 1.2, 2.5, 4};

    /** No probe goes below these fractions of the centre. */
    private static final double[] FLOORS = {0.1, 0.3, 0.6, 1, 1, 1};

    static final int PROBES = DEVIATIONS.length;
    private static final int SLICES = 32;

    /** About an edge's SD, given the others. */
    static double sd(double centre, double precision) {
        return Math.min(centre, 1 / Math.sqrt(Math.max(precision, 0)));
    }

    /** The distances from the centre at which an edge is probed, if at any. */
    static double[] probes(double centre, double precision) {
        double sd = sd(centre, precision);
        return IntStream.range(0, centre > FAR_FROM_ZERO * sd ? 0 : PROBES)
                .mapToDouble(k -> Math.max(DEVIATIONS[k] * sd, (FLOORS[k] - 1) * centre))
                .toArray();
    }

    /** From its slope at each probe. That is d²/(centre + d) times a factor, which is constant for a Poisson count and is interpolated. */
    static Remainder integrate(double centre, double[] distances, double[] slopes) {
        double[] factors = IntStream.range(0, PROBES)
                .mapToDouble(k -> slopes[k] * (centre + distances[k]) / (distances[k] * distances[k]))
                .toArray();
        return new Remainder(
                distances,
                Arrays.stream(distances)
                        .map(end -> IntStream.range(0, SLICES)
                                        .mapToDouble(slice -> end * (slice + 0.5) / SLICES)
                                        .map(d -> interpolate(distances, factors, d) * d * d / (centre + d))
                                        .sum()
                                / (SLICES * end * end))
                        .toArray());
    }

    private static int cellEnd(double[] distances, double d) {
        int k = 1;
        while (distances[k] < d) {
            k++;
        }
        return k;
    }

    private static double interpolate(double[] distances, double[] values, double d) {
        int k = cellEnd(distances, d);
        return values[k - 1] + (values[k] - values[k - 1]) * (d - distances[k - 1]) / (distances[k] - distances[k - 1]);
    }

    double slopeAt(double d) {
        if (distances.length == 0 || !(d > distances[0] && d < distances[distances.length - 1])) {
            return 0;
        }
        int k = cellEnd(distances, d);
        double rise = (cubics[k] - cubics[k - 1]) / (distances[k] - distances[k - 1]);
        return d * d * (3 * (cubics[k - 1] + rise * (d - distances[k - 1])) + d * rise);
    }

    double at(double distance) {
        int last = distances.length - 1;
        if (last < 0) {
            return 0;
        }
        double d = Math.max(distances[0], Math.min(distances[last], distance));
        return d * d * d * interpolate(distances, cubics, d);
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
