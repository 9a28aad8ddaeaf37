package org.varve.inference.likelihood;

import org.varve.inference.state.ChainState;

/** One clock's expansion, followed along a chain. A move costs as much as its axes' rows of the precision. */
public final class Surrogate {
    private final Expansion expansion;
    private final ChainState state;
    private final double[] point;
    private final double[] slope;
    private final double[] savedPoint;
    private final double[] savedSlope;
    private final double[] distances;
    private final double[] byAxis;
    private double value;
    private double savedValue;
    private double proposedChange;

    public Surrogate(Expansion expansion, ChainState state) {
        this.expansion = expansion;
        this.state = state;
        int count = expansion.axes().count();
        point = new double[count];
        slope = new double[count + 2];
        savedPoint = new double[count];
        savedSlope = new double[slope.length];
        distances = new double[count];
        byAxis = new double[count];
        refresh();
    }

    public Expansion expansion() {
        return expansion;
    }

    public Axes axes() {
        return expansion.axes();
    }

    public double value() {
        return value;
    }

    public void refresh() {
        for (int axis = 0; axis < point.length; axis++) {
            point[axis] = expansion.axes().read(state, axis);
        }
        value = expansion.at(point, slope);
    }

    /** The rise from the last accepted point to the state, which differs from it on these axes alone. */
    public double propose(int[] touched) {
        double change = 0;
        for (int i = 0; i < touched.length; i++) {
            int axis = touched[i];
            double distance = expansion.axes().read(state, axis) - point[axis];
            distances[i] = distance;
            byAxis[axis] = distance;
            change += expansion.remainder(axis, point[axis] + distance) - expansion.remainder(axis, point[axis]);
        }
        change += expansion.precision().rise(touched, byAxis, slope);
        for (int axis : touched) {
            byAxis[axis] = 0;
        }
        proposedChange = change;
        return change;
    }

    public void accept(int[] touched) {
        for (int i = 0; i < touched.length; i++) {
            point[touched[i]] += distances[i];
            expansion.precision().moveAlong(touched[i], distances[i], slope);
        }
        value += proposedChange;
    }

    /** Keeps a copy for {@link #restore}: every accepted move rewrites the whole slope, too much for the journal. */
    public void save() {
        System.arraycopy(point, 0, savedPoint, 0, point.length);
        System.arraycopy(slope, 0, savedSlope, 0, slope.length);
        savedValue = value;
    }

    public void restore() {
        System.arraycopy(savedPoint, 0, point, 0, point.length);
        System.arraycopy(savedSlope, 0, slope, 0, slope.length);
        value = savedValue;
    }
}
