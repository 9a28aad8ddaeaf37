package org.varve.inference.likelihood;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.varve.inference.state.ChainState;
import org.varve.phylo.UnrootedEdges;

/** An expansion's derivatives by the logs of its edges' lengths, while its parameters stay. It serves one thread. */
public final class LengthSlopes {
    private final Expansion expansion;
    private final double[] point;
    private final double[] byAxis;

    private @Nullable PathCounts history;

    public LengthSlopes(Expansion expansion) {
        this.expansion = expansion;
        point = expansion.centre().clone();
        byAxis = new double[point.length + 2];
    }

    public UnrootedEdges edges() {
        return expansion.axes().edges;
    }

    /** From now on the derivatives are those of the history that was drawn last. */
    public void follow(Histories histories) {
        history = histories.of(expansion.axes().clock);
    }

    /** Takes a state's substitution parameters and relative rates. */
    public void hold(ChainState state) {
        for (int axis = edges().count(); axis < point.length; axis++) {
            point[axis] = expansion.read(state, axis);
        }
    }

    /** The curvature along the log of an edge's length, where it has this length. */
    public double information(int edge, double length) {
        return expansion.information(edge, length);
    }

    /** Both are by edge. */
    public void at(double[] lengths, double[] slopes) {
        if (history != null) {
            history.writeSlopes(lengths, slopes);
            return;
        }
        Axes axes = expansion.axes();
        for (int edge = 0; edge < lengths.length; edge++) {
            point[edge] = axes.onScale(edge, lengths[edge]);
        }
        expansion.writeSlope(point, byAxis);
        expansion.skew().addSlope(point, byAxis);
        for (int edge = 0; edge < lengths.length; edge++) {
            slopes[edge] = byAxis[edge] * axes.rise(edge, lengths[edge]);
        }
    }

    /** Roughly the nanoseconds that this takes, by a fixed rule. */
    public double cost() {
        int[] all = new int[point.length];
        Arrays.setAll(all, axis -> axis);
        return 20 * all.length + (history == null ? expansion.precision().costOfMoves(all) : 0);
    }
}
