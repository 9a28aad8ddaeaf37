package org.varve.inference.likelihood;

import org.varve.inference.state.ChainState;

/** One clock's expansion, followed along a chain. A move on k axes costs k² to judge and k·n to accept. */
public final class Surrogate {
    private final Expansion expansion;
    private final ChainState state;
    private final double[] point;
    private final double[] slope;
    private final double[] savedPoint;
    private final double[] savedSlope;
    private final double[] distances;
    private double value;
    private double savedValue;
    private double proposedChange;

    public Surrogate(Expansion expansion, ChainState state) {
        this.expansion = expansion;
        this.state = state;
        int count = expansion.axes().count();
        point = new double[count];
        slope = new double[count];
        savedPoint = new double[count];
        savedSlope = new double[count];
        distances = new double[count];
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
            double[] row = expansion.precision()[axis];
            double pull = row[axis] * distance / 2;
            for (int j = 0; j < i; j++) {
                pull += row[touched[j]] * distances[j];
            }
            distances[i] = distance;
            change += distance * (slope[axis] - pull)
                    + expansion.remainder(axis, point[axis] + distance)
                    - expansion.remainder(axis, point[axis]);
        }
        proposedChange = change;
        return change;
    }

    public void accept(int[] touched) {
        for (int i = 0; i < touched.length; i++) {
            point[touched[i]] += distances[i];
            expansion.moveAlong(touched[i], distances[i], slope);
        }
        value += proposedChange;
    }

    /** Keeps a copy for {@link #restore}: every accepted move rewrites the whole slope, too much for the journal. */
    public void save() {
        System.arraycopy(point, 0, savedPoint, 0, point.length);
        System.arraycopy(slope, 0, savedSlope, 0, point.length);
        savedValue = value;
    }

    public void restore() {
        System.arraycopy(savedPoint, 0, point, 0, point.length);
        System.arraycopy(savedSlope, 0, slope, 0, point.length);
        value = savedValue;
    }
}
