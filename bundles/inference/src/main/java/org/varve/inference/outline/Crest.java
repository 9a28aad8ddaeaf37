package org.varve.inference.outline;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/**
 * The line that a density's top takes as one variable leaves the peak, and a density of that variable's distance. Both the line and
 * the log density are straight between knots. The tails fall by e over half of the knots' span, since a chain sticks where they are too light.
 */
final class Crest {
    /** The log density is nowhere lower than this between the knots, so that each tail has about a 400th of the mass. */
    private static final double FLOOR = -6.5;

    /** A point on the line, from the peak, and the log density there, less the peak's. */
    record Knot(double[] offset, double height) {}

    final int variable;
    final List<Knot> knots;

    private final double[] distances;
    private final double[] heights;

    /** Of the log density in each cell. The first and the last are the tails. */
    private final double[] slopes;

    /** The mass up to the end of each cell. */
    private final double[] masses;

    /** There are at least two knots, and they rise in the variable. */
    Crest(int variable, List<Knot> knots) {
        this.variable = variable;
        this.knots = knots;
        distances = knots.stream().mapToDouble(knot -> knot.offset[variable]).toArray();
        heights =
                knots.stream().mapToDouble(knot -> Math.max(FLOOR, knot.height)).toArray();
        int count = distances.length;
        slopes = new double[count + 1];
        for (int cell = 1; cell < count; cell++) {
            slopes[cell] = (heights[cell] - heights[cell - 1]) / width(cell);
        }
        slopes[0] = 2 / span();
        slopes[count] = -slopes[0];
        masses = new double[count + 1];
        masses[0] = Math.exp(heights[0]) / slopes[0];
        for (int cell = 1; cell <= count; cell++) {
            double mass = slopes[cell] == 0 ? width(cell) : Math.expm1(slopes[cell] * width(cell)) / slopes[cell];
            masses[cell] = masses[cell - 1] + Math.exp(heights[cell - 1]) * mass;
        }
    }

    private double width(int cell) {
        return cell == distances.length ? Double.POSITIVE_INFINITY : distances[cell] - distances[cell - 1];
    }

    private static int countBelow(double[] rising, double value) {
        int place = Arrays.binarySearch(rising, value);
        return place < 0 ? -place - 1 : place;
    }

    /** The distance from the first knot to the last. */
    double span() {
        return distances[distances.length - 1] - distances[0];
    }

    /** The integral of e to the {@link #height}. */
    double mass() {
        return masses[distances.length];
    }

    /** The log density, less that at the distance 0. */
    double height(double distance) {
        int cell = countBelow(distances, distance);
        int knot = Math.max(0, cell - 1);
        return heights[knot] + slopes[cell] * (distance - distances[knot]);
    }

    double draw(RandomGenerator random) {
        int cell = countBelow(masses, random.nextDouble() * mass());
        if (cell == 0) {
            return distances[0] - random.nextExponential() / slopes[0];
        }
        double share = random.nextDouble();
        return distances[cell - 1]
                + (slopes[cell] == 0
                        ? share * width(cell)
                        : Math.log1p(share * Math.expm1(slopes[cell] * width(cell))) / slopes[cell]);
    }

    /** Adds the line's offset at a distance to a point, so many times. */
    void addTo(double[] point, double times, double distance) {
        int cell = Math.max(1, Math.min(distances.length - 1, countBelow(distances, distance)));
        double share = (distance - distances[cell - 1]) / width(cell);
        double[] from = knots.get(cell - 1).offset;
        double[] to = knots.get(cell).offset;
        for (int k = 0; k < point.length; k++) {
            point[k] += times * (from[k] + share * (to[k] - from[k]));
        }
    }

    DoubleStream save() {
        return DoubleStream.concat(
                DoubleStream.of(variable, knots.size()),
                knots.stream()
                        .flatMapToDouble(
                                knot -> DoubleStream.concat(Arrays.stream(knot.offset), DoubleStream.of(knot.height))));
    }

    static Crest load(DoubleBuffer saved, int size) {
        int variable = (int) saved.get();
        Knot[] knots = new Knot[(int) saved.get()];
        for (int k = 0; k < knots.length; k++) {
            double[] offset = new double[size];
            saved.get(offset);
            knots[k] = new Knot(offset, saved.get());
        }
        return new Crest(variable, List.of(knots));
    }
}
