package org.varve.statistics;

import static org.varve.statistics.Vectors.plus;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** L-BFGS with a diagonal preconditioner. It only has to get near the peak, in few gradients. */
public final class QuasiNewton {
    private static final int MEMORY = 12;
    private static final int MOST_STEPS = 300;
    private static final int MOST_HALVINGS = 30;

    /** A function to maximise. */
    public interface Objective {
        /** The value and, unless {@code slope} is null, the gradient and a positive guess at each curvature. */
        double at(double[] point, double @Nullable [] slope, double[] curvature);
    }

    private record Secant(double[] step, double[] fall, double product) {}

    private QuasiNewton() {}

    /** Stops after three steps in a row that each gain less than {@code smallGain}. */
    public static double[] maximise(double[] start, Objective objective, double smallGain) {
        double[] point = start.clone();
        double[] slope = new double[point.length];
        double[] curvature = new double[point.length];
        double value = objective.at(point, slope, curvature);
        List<Secant> history = new ArrayList<>();
        for (int iteration = 0, calm = 0; iteration < MOST_STEPS && calm < 3; iteration++) {
            double[] direction = direction(slope, curvature, history);
            double promise = dot(direction, slope);
            double[] next = plus(point, 1, direction);
            int halvings = 0;
            for (double reach = 1; !(objective.at(next, null, curvature) >= value + 1e-4 * reach * promise); ) {
                if (++halvings > MOST_HALVINGS) {
                    return point;
                }
                reach /= 2;
                next = plus(point, reach, direction);
            }
            double[] nextSlope = new double[point.length];
            double nextValue = objective.at(next, nextSlope, curvature);
            double[] step = plus(next, -1, point);
            double[] fall = plus(slope, -1, nextSlope);
            if (dot(step, fall) > 0) {
                history.add(new Secant(step, fall, dot(step, fall)));
            }
            if (history.size() > MEMORY) {
                history.remove(0);
            }
            calm = nextValue - value < smallGain ? calm + 1 : 0;
            point = next;
            slope = nextSlope;
            value = nextValue;
        }
        return point;
    }

    private static double[] direction(double[] slope, double[] curvature, List<Secant> history) {
        double[] direction = slope.clone();
        double[] shares = new double[history.size()];
        for (int k = shares.length - 1; k >= 0; k--) {
            shares[k] = dot(history.get(k).step(), direction) / history.get(k).product();
            direction = plus(direction, -shares[k], history.get(k).fall());
        }
        for (int i = 0; i < direction.length; i++) {
            direction[i] /= curvature[i];
        }
        for (int k = 0; k < shares.length; k++) {
            Secant secant = history.get(k);
            direction = plus(direction, shares[k] - dot(secant.fall(), direction) / secant.product(), secant.step());
        }
        return direction;
    }

    private static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
