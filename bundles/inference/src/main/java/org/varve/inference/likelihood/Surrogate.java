package org.varve.inference.likelihood;

import java.util.Arrays;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.IndexSet;
import org.varve.inference.state.Journal;

/** One clock's expansion, followed along a chain. A move costs as much as its axes' rows of the precision. */
final class Surrogate {
    /** Up to so many axes are sorted by insertion. */
    private static final int FEW = 8;

    final int clock;
    private final Expansion expansion;
    private final Axes axes;

    /** The point on each axis, and then the value there. */
    private final double[] point;

    private final double[] slope;
    private final double[] sparePoint;
    private final double[] spareSlope;
    private final double[] distances;
    private final IndexSet seen;

    /** The axes of the last proposal, rising. */
    private final int[] touched;

    private int count;
    private double proposedRise;

    Surrogate(Expansion expansion) {
        this.expansion = expansion;
        axes = expansion.axes();
        clock = axes.clock;
        touched = new int[axes.count()];
        seen = new IndexSet(touched.length);
        distances = new double[touched.length];
        point = new double[touched.length + 1];
        slope = new double[touched.length + 2];
        sparePoint = new double[point.length];
        spareSlope = new double[slope.length];
    }

    Expansion expansion() {
        return expansion;
    }

    double value() {
        return point[touched.length];
    }

    void refresh(ChainState state) {
        double[] here = new double[touched.length];
        Arrays.setAll(here, axis -> expansion.read(state, axis));
        System.arraycopy(here, 0, point, 0, here.length);
        point[here.length] = expansion.at(here, slope);
    }

    /** The rise from the last accepted point to the state. */
    double propose(ChainState state) {
        findAxes(state.changes);
        double rise = 0;
        for (int i = 0; i < count; i++) {
            int axis = touched[i];
            double position = expansion.read(state, axis);
            distances[axis] = position - point[axis];
            rise += expansion.remainder(axis, position) - expansion.remainder(axis, point[axis]);
        }
        proposedRise = rise
                + expansion.skew().rise(touched, count, distances, point)
                + expansion.precision().rise(touched, count, distances, slope);
        return proposedRise;
    }

    private void findAxes(Changes changes) {
        for (int i = 0; i < count; i++) {
            distances[touched[i]] = 0;
        }
        seen.clear();
        for (int i = 0; clock >= changes.firstClock && clock <= changes.lastClock && i < changes.lengths.size(); i++) {
            int edge = axes.edges.edgeOf(changes.lengths.get(i));
            if (edge >= 0) {
                seen.add(edge);
            }
        }
        for (int i = 0; i < changes.parameters.size(); i++) {
            for (int axis : axes.axesOf(changes.parameters.get(i))) {
                seen.add(axis);
            }
        }
        count = seen.size();
        if (count > FEW && count * FEW > touched.length) {
            for (int axis = 0, next = 0; next < count; axis++) {
                touched[next] = axis;
                next += seen.contains(axis) ? 1 : 0;
            }
        } else {
            for (int i = 0; i < count; i++) {
                touched[i] = seen.get(i);
            }
            Arrays.sort(touched, 0, count);
        }
    }

    void accept() {
        for (int i = 0; i < count; i++) {
            point[touched[i]] += distances[touched[i]];
            expansion.precision().moveAlong(touched[i], distances[touched[i]], slope);
        }
        point[touched.length] += proposedRise;
    }

    /** Every accepted move rewrites the whole slope, so the journal keeps it once for many. */
    void keep(Journal journal) {
        journal.keep(point, sparePoint);
        journal.keep(slope, spareSlope);
    }

    double cost(ChainState state) {
        findAxes(state.changes);
        return 25 * count + expansion.precision().cost(Arrays.copyOf(touched, count));
    }
}
