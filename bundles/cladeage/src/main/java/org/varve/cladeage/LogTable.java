package org.varve.cladeage;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * A smooth function of a time from 0, tabulated evenly in ln(1 + t/unit) and read by cubic interpolation. Past its
 * end it goes on straight, as the log of an exponential tail does.
 */
final class LogTable {
    private static final double SPACING = 0.025;

    private final double unit;
    private final double end;
    private final double step;
    private final double[] values;
    private final double finalSlope;

    LogTable(double unit, double end, DoubleUnaryOperator function) {
        this.unit = unit;
        this.end = end;
        double span = Math.log1p(end / unit);
        int intervals = Math.max(4, (int) Math.ceil(span / SPACING));
        step = span / intervals;
        values = IntStream.rangeClosed(0, intervals)
                .mapToDouble(i -> function.applyAsDouble(unit * Math.expm1(i * step)))
                .toArray();
        finalSlope = (values[intervals] - values[intervals - 1]) / (end - unit * Math.expm1((intervals - 1) * step));
    }

    double at(double time) {
        if (time >= end) {
            return values[values.length - 1] + finalSlope * (time - end);
        }
        double position = Math.log(1 + time / unit) / step;
        int first = Math.max(0, Math.min(values.length - 4, (int) position - 1));
        double x = position - first;
        return ((x - 2) * (x - 3) * (3 * x * values[first + 1] - (x - 1) * values[first])
                        + x * (x - 1) * ((x - 2) * values[first + 3] - 3 * (x - 3) * values[first + 2]))
                / 6;
    }
}
