package org.varve.inference.outline;

import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.statistics.QuasiNewton;

/**
 * Climbs a density from its heights alone.
 *
 * @param curvatures along each variable, at any typical point
 */
record Climb(ToDoubleFunction<double[]> logDensity, double[] curvatures) {
    private static final double STEP = 1e-5;
    private static final double SMALL_GAIN = 0.05;
    private static final double ROUGH_GAIN = 2;

    static Climb around(ToDoubleFunction<double[]> logDensity, double[] point) {
        double here = logDensity.applyAsDouble(point);
        return new Climb(
                logDensity,
                IntStream.range(0, point.length)
                        .mapToDouble(k -> 2 * here
                                - logDensity.applyAsDouble(beside(point, k, Survey.STEP))
                                - logDensity.applyAsDouble(beside(point, k, -Survey.STEP)))
                        .map(fall -> fall / (Survey.STEP * Survey.STEP))
                        .map(curvature -> Double.isFinite(curvature) ? Math.max(1, curvature) : 1)
                        .toArray());
    }

    private static double[] beside(double[] point, int variable, double step) {
        double[] moved = point.clone();
        moved[variable] += step;
        return moved;
    }

    /** The peak above a point, or the first point on the way that is {@code known}. */
    double[] from(double[] start, Predicate<double[]> known) {
        return QuasiNewton.maximise(start, along(start.length, known), SMALL_GAIN);
    }

    /** Roughly the highest point with the same last variable. */
    double[] across(double[] start) {
        return QuasiNewton.maximise(start, along(start.length - 1, point -> false), ROUGH_GAIN);
    }

    private QuasiNewton.Objective along(int variables, Predicate<double[]> known) {
        return (double[] point, double @Nullable [] slope, double[] curvature) -> {
            double here = logDensity.applyAsDouble(point);
            int moving = slope == null || known.test(point) ? 0 : variables;
            for (int k = 0; slope != null && k < point.length; k++) {
                double rise = k < moving ? logDensity.applyAsDouble(beside(point, k, STEP)) - here : 0;
                slope[k] = Double.isFinite(rise) ? rise / STEP : 0;
                curvature[k] = Math.max(curvatures[k], Math.abs(slope[k]));
            }
            return here;
        };
    }
}
