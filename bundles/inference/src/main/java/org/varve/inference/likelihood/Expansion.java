package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;

/**
 * A log likelihood as value + slope·d - d·precision·d/2, where d is the distance from the centre, plus a remainder
 * along each axis and a skew between edges.
 *
 * @param lengths the length of each edge at the centre
 */
public record Expansion(
        Axes axes,
        double[] lengths,
        double[] centre,
        double value,
        double[] slope,
        Precision precision,
        Remainder[] remainders,
        Skew skew) {
    /** An expansion on the axes of alignments. */
    static Expansion around(
            Axes axes, double[] centre, double value, double[] slope, Precision precision, Remainder[] remainders) {
        double[] lengths = Arrays.stream(centre, 0, axes.edges.count())
                .map(root -> root * root)
                .toArray();
        return new Expansion(axes, lengths, centre, value, slope, precision, remainders, Skew.NONE);
    }

    /** The same on axes that hold other parameters. */
    Expansion on(Axes others) {
        return new Expansion(others, lengths, centre, value, slope, precision, remainders, skew);
    }

    Expansion with(Skew other) {
        return new Expansion(axes, lengths, centre, value, slope, precision, remainders, other);
    }

    Expansion withSlope(double[] other) {
        return new Expansion(axes, lengths, centre, value, other, precision, remainders, skew);
    }

    double remainder(int axis, double position) {
        return remainders[axis].at(position - centre[axis]);
    }

    double at(double[] point) {
        return at(point, new double[point.length + 2]);
    }

    /** The curvature along the log of an edge's length, which is about the number of substitutions that the data show on it. */
    public double information(int edge) {
        return information(edge, lengths[edge]);
    }

    double information(int edge, double length) {
        double rise = axes.rise(edge, length);
        return Math.max(0, precision.get(edge, edge) * rise * rise);
    }

    /** Where a chain is on an axis. Loose free rates wander far along bent ridges, on which nothing else changes, so they are taken to stay at the centre. */
    double read(ChainState state, int axis) {
        return axes.isHeld(axis) ? centre[axis] : axes.read(state, axis);
    }

    /** That of all but the skew. It needs two more places than there are axes. */
    void writeSlope(double[] point, double[] there) {
        followQuadratic(point, there);
        for (int axis = 0; axis < point.length; axis++) {
            there[axis] += remainders[axis].slopeAt(point[axis] - centre[axis])
                    - precision.u[axis] * there[point.length + 1]
                    - precision.v[axis] * there[point.length];
        }
    }

    private void followQuadratic(double[] point, double[] slopeThere) {
        Arrays.fill(slopeThere, 0);
        System.arraycopy(slope, 0, slopeThere, 0, slope.length);
        for (int i = 0; i < point.length; i++) {
            precision.moveAlong(i, point[i] - centre[i], slopeThere);
        }
    }

    /** The value at a point, and the quadratic's slope there, as {@link Precision} keeps it. */
    double at(double[] point, double[] slopeThere) {
        followQuadratic(point, slopeThere);
        double sum = value - slopeThere[point.length] * slopeThere[point.length + 1];
        for (int i = 0; i < point.length; i++) {
            sum += (point[i] - centre[i]) * (slope[i] + slopeThere[i]) / 2 + remainder(i, point[i]);
        }
        return sum + skew.at(point);
    }

    /** Sets the substitution parameters and the relative rates to the centre's. */
    public void writeCentre(ParameterSpace space, double[] coordinates) {
        for (int i = 0; i < axes.coordinates.length; i++) {
            coordinates[axes.coordinates[i]] = centre[axes.edges.count() + i];
        }
        if (axes.shares >= 0 && space.parameter(axes.shares).isFree()) {
            double[] ratios = space.coordinatesFor(
                    axes.shares,
                    IntStream.range(axes.firstRate(), axes.count())
                            .mapToDouble(axis -> axes.siteShare(axis) * Math.exp(centre[axis]))
                            .toArray());
            System.arraycopy(ratios, 0, coordinates, space.coordinatesOf(axes.shares)[0], ratios.length);
        }
    }

    public void save(Map<String, double[]> arrays) {
        arrays.put("centre " + axes.clock, centre);
        arrays.put("value " + axes.clock, new double[] {value});
        arrays.put("slope " + axes.clock, slope);
        arrays.put("remainders " + axes.clock, Remainder.save(remainders));
        arrays.put("precision " + axes.clock, precision.save());
        arrays.put("skew " + axes.clock, skew.save());
        arrays.put(
                "followed " + axes.clock,
                Arrays.stream(axes.followed).asDoubleStream().toArray());
    }

    public static Expansion load(Model model, ParameterSpace space, int clock, Snapshot snapshot) {
        double[] centre = snapshot.get("centre " + clock);
        int[] followed = Arrays.stream(snapshot.arrays().getOrDefault("followed " + clock, new double[0]))
                .mapToInt(index -> (int) index)
                .toArray();
        Axes axes = Axes.ofAlignments(model, space, clock, followed);
        Precision precision = axes.emptyPrecision(axes.reach());
        precision.load(snapshot.get("precision " + clock));
        double[] skew = snapshot.arrays().getOrDefault("skew " + clock, new double[0]);
        return around(
                        axes,
                        centre,
                        snapshot.get("value " + clock)[0],
                        snapshot.get("slope " + clock),
                        precision,
                        Remainder.load(snapshot.get("remainders " + clock)))
                .with(
                        skew.length == 0
                                ? Skew.NONE
                                : Skew.around(axes, centre, precision).load(skew));
    }
}
