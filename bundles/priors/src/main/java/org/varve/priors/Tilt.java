package org.varve.priors;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Quadrature;
import org.varve.text.Numbers;

/** The log factor by which one calibration is reweighted: linear between knots at its specified quantiles. */
final class Tilt {
    private static final int INTERVALS = 28;

    final double[] knots;

    /** The specified density's mean of each knot's hat function. */
    final double[] targets;

    /** Where this tilt's values start in the vector of all. */
    final int first;

    Tilt(Density specified, int first) {
        this.first = first;
        Quadrature integral = new Quadrature(specified);
        double negative = integral.cdf(0);
        DoubleUnaryOperator quantile = probability -> integral.quantile(negative + (1 - negative) * probability);
        knots = IntStream.rangeClosed(0, INTERVALS)
                .mapToDouble(k -> 1e-4 + (1 - 2e-4) * Math.pow(Math.sin(Math.PI * k / (2 * INTERVALS)), 2))
                .map(probability -> Double.parseDouble(Numbers.rounded(quantile.applyAsDouble(probability), 9)))
                .distinct()
                .toArray();
        double[] sums = new double[first + knots.length];
        int points = 4000;
        for (int i = 0; i < points; i++) {
            spread(position(quantile.applyAsDouble((i + 0.5) / points)), 1.0 / points, sums);
        }
        targets = Arrays.copyOfRange(sums, first, sums.length);
    }

    /** An age as a knot's index in the vector of all, plus the fraction of the way to the next. */
    double position(double age) {
        int found = Arrays.binarySearch(knots, age);
        int below = Math.max(0, Math.min(knots.length - 2, found >= 0 ? found : -found - 2));
        return first
                + below
                + Math.max(0, Math.min(1 - 1e-9, (age - knots[below]) / (knots[below + 1] - knots[below])));
    }

    static double at(double position, double[] values) {
        int knot = (int) position;
        return values[knot] + (position - knot) * (values[knot + 1] - values[knot]);
    }

    /** Shares a mass between the two knots around a position. */
    static void spread(double position, double mass, double[] sums) {
        int knot = (int) position;
        sums[knot] += mass * (knot + 1 - position);
        sums[knot + 1] += mass * (position - knot);
    }

    /** The reweighted density as an expression. */
    String expression(String specified, double[] values) {
        return IntStream.range(0, knots.length)
                .mapToObj(k -> Numbers.exact(knots[k]) + ", " + Numbers.fixed(values[first + k], 4))
                .collect(Collectors.joining(", ", "reweighted(1: " + specified + ", ", ")"));
    }
}
