package org.varve.report;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import org.varve.text.Numbers;

/** A linear scale from values to places on the page. */
record Axis(double min, double max, double from, double to) {
    /** One that holds some values, with a little to spare. */
    static Axis holding(DoubleStream values, double from, double to) {
        DoubleSummaryStatistics range = values.filter(Double::isFinite).summaryStatistics();
        double low = range.getCount() == 0 ? 0 : range.getMin();
        double high = range.getCount() == 0 ? 1 : range.getMax();
        double spare = high - low > 1e-9 * Math.abs(high) ? 0.04 * (high - low) : Math.max(0.1 * Math.abs(high), 0.5);
        return new Axis(low == 0 ? 0 : low - spare, high + spare, from, to);
    }

    double at(double value) {
        return from + (to - from) * (value - min) / (max - min);
    }

    double[] at(double[] values) {
        return Arrays.stream(values).map(this::at).toArray();
    }

    /** Round values, at least so far apart on the page, and at least the least step. */
    private double[] ticks(double spacing, double leastStep) {
        double least = Math.max(leastStep, (max - min) * spacing / Math.abs(to - from));
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        double step = DoubleStream.of(1, 2, 5, 10)
                .map(factor -> factor * power)
                .filter(one -> one >= least)
                .findFirst()
                .orElse(least);
        return DoubleStream.iterate(Math.ceil(min / step), k -> k * step <= max, k -> k + 1)
                .limit(50)
                .map(k -> k * step)
                .toArray();
    }

    /** The ticks of an axis that runs across, far enough apart for their numbers. */
    double[] ticksAcross(double leastStep) {
        double widest = Arrays.stream(ticks(42, leastStep))
                .map(tick -> Svg.width(Numbers.rounded(tick, 7)))
                .max()
                .orElse(0);
        return ticks(Math.max(42, widest + 2), leastStep);
    }

    void drawAcross(Svg svg, double y, String title) {
        drawAcross(svg, y, title, 0);
    }

    void drawAcross(Svg svg, double y, String title, double leastStep) {
        svg.line(from, y, to, y, Svg.INK);
        for (double tick : ticksAcross(leastStep)) {
            svg.line(at(tick), y, at(tick), y + 4, Svg.INK);
            svg.title(at(tick), y + 12, Numbers.rounded(tick, 7));
        }
        if (!title.isEmpty()) {
            svg.title((from + to) / 2, y + 28, title);
        }
    }

    void drawUp(Svg svg, double x, String title) {
        svg.line(x, from, x, to, Svg.INK);
        for (double tick : ticks(24, 0)) {
            svg.line(x - 4, at(tick), x, at(tick), Svg.INK);
            svg.text(x - 6, at(tick), "end", Numbers.rounded(tick, 7));
        }
        if (!title.isEmpty()) {
            svg.upright(x - 56, (from + to) / 2, title);
        }
    }
}
