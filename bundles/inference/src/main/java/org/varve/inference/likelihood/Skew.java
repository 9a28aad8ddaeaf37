package org.varve.inference.likelihood;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What an expansion misses between edges that meet: a polynomial with the terms u, u², u³, u v and u² v, in the edges' distances from the
 * centre in SDs. Those are cut off, so it is bounded, and can never make the surrogate improper.
 */
public final class Skew {
    static final Skew NONE = new Skew(new double[0], new double[0], new int[0][]);

    private static final double FARTHEST = 4;

    private final double[] centre;
    private final double[] scales;

    /** By edge, the others that it meets. */
    final int[][] neighbours;

    /** By edge: the coefficients of its u, u² and u³, and then for each neighbour's v those of u v, u² v and u v². Both edges hold a pair's. */
    final double[][] coefficients;

    /** All coefficients are 0. */
    Skew(double[] centre, double[] sds, int[][] neighbours) {
        this.centre = centre;
        this.neighbours = neighbours;
        scales = Arrays.stream(sds).map(sd -> 1 / sd).toArray();
        coefficients = Arrays.stream(neighbours)
                .map(own -> new double[3 + 3 * own.length])
                .toArray(double[][]::new);
    }

    static Skew around(Axes axes, double[] centre, Precision precision) {
        int edges = axes.edges.count();
        return new Skew(
                centre,
                IntStream.range(0, edges)
                        .mapToDouble(edge -> Remainder.sd(centre[edge], precision.get(edge, edge)))
                        .toArray(),
                IntStream.range(0, edges)
                        .mapToObj(edge -> Arrays.stream(axes.neighbourhoods.around(edge, 1))
                                .filter(other -> other != edge)
                                .toArray())
                        .toArray(int[][]::new));
    }

    double score(int edge, double position) {
        double score = (position - centre[edge]) * scales[edge];
        return score > FARTHEST ? FARTHEST : score < -FARTHEST ? -FARTHEST : score;
    }

    /** The derivative of that by the position. */
    double scoreSlope(int edge, double position) {
        return Math.abs(score(edge, position)) < FARTHEST ? scales[edge] : 0;
    }

    /** The rise from a point, with the distances by axis, which are 0 off the first {@code count} of {@code axes}. Those rise. */
    double rise(int[] axes, int count, double[] distances, double[] point) {
        double rise = 0;
        for (int i = 0; i < count && axes[i] < neighbours.length; i++) {
            int edge = axes[i];
            double[] own = coefficients[edge];
            int[] near = neighbours[edge];
            double linear = own[0];
            double square = own[1];
            for (int k = 0; k < near.length; k++) {
                // The edges move one after another.
                double other = score(near[k], point[near[k]] + (near[k] < edge ? distances[near[k]] : 0));
                linear += (own[3 + 3 * k] + own[5 + 3 * k] * other) * other;
                square += own[4 + 3 * k] * other;
            }
            double from = score(edge, point[edge]);
            double to = score(edge, point[edge] + distances[edge]);
            rise += (to - from) * (linear + (to + from) * square + (to * (to + from) + from * from) * own[2]);
        }
        return rise;
    }

    void addSlope(double[] point, double[] slope) {
        for (int edge = 0; edge < neighbours.length; edge++) {
            double[] own = coefficients[edge];
            double u = score(edge, point[edge]);
            double sum = own[0] + u * (2 * own[1] + 3 * u * own[2]);
            for (int k = 0; k < neighbours[edge].length; k++) {
                double v = score(neighbours[edge][k], point[neighbours[edge][k]]);
                sum += v * (own[3 + 3 * k] + 2 * u * own[4 + 3 * k] + v * own[5 + 3 * k]);
            }
            slope[edge] += sum * scoreSlope(edge, point[edge]);
        }
    }

    public double at(double[] point) {
        double[] distances = new double[neighbours.length];
        Arrays.setAll(distances, edge -> point[edge] - centre[edge]);
        return rise(IntStream.range(0, distances.length).toArray(), distances.length, distances, centre);
    }

    double[] save() {
        return Arrays.stream(coefficients).flatMapToDouble(Arrays::stream).toArray();
    }

    Skew load(double[] saved) {
        DoubleBuffer rest = DoubleBuffer.wrap(saved);
        Arrays.stream(coefficients).forEach(rest::get);
        return this;
    }
}
