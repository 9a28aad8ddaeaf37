package org.varve.dating.summary;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Calibration;
import org.varve.statistics.Sample;

/** A calibration's three densities on one grid of ages, for drawing. */
public final class DensityCurves {
    private static final int POINTS = 100;

    /** The sampled densities are smoothed over about this share of their central 95%. */
    private static final double SMOOTHING = 0.08;

    private static final double MANY_DRAWS = 20_000;
    private static final int WINDOWS = 16;

    /** A biweight kernel that reaches so many widths has the variance of a window of one. */
    private static final double REACH = Math.sqrt(7.0 / 3);

    private DensityCurves() {}

    /** A row of densities.tsv. */
    public record Point(String clade, double age, double specified, double effective, double posterior) {}

    public static List<Point> of(Calibration calibration, Density effective, double[] draws) {
        double[] sorted = Arrays.stream(draws).sorted().toArray();
        Sample posterior = new Sample(draws);
        Density specified = calibration.density().specified();
        double first =
                Math.min(posterior.quantile(0.002), Math.min(effective.quantile(0.002), specified.quantile(0.01)));
        // A heavy tail would leave no room for the rest.
        double last = Math.max(
                posterior.quantile(0.998),
                Math.min(
                        Math.max(effective.quantile(0.99), specified.quantile(0.99)),
                        3 * posterior.quantile(0.998) - 2 * first));
        DoubleUnaryOperator sampled = age -> (double) Math.abs(Arrays.binarySearch(sorted, age) + 1) / sorted.length;
        double step = (last - first) / POINTS;
        // Fewer draws need a wider kernel. This one has the SD 1.14 σ n^(-1/5), with n half the draws, which shows no
        // bump of chance.
        double share = SMOOTHING * Math.max(1, Math.pow(MANY_DRAWS / draws.length, 0.2));
        double posteriorWidth = Math.max(step, share * (posterior.quantile(0.975) - posterior.quantile(0.025)));
        double priorWidth = Math.max(
                step, SMOOTHING * Math.min(last - first, effective.quantile(0.975) - effective.quantile(0.025)));
        // The sample's own extremes are no bounds, and would show as steps.
        Range possible = new Range(
                Math.min(sorted[0], effective.quantile(1e-6)),
                Math.max(sorted[sorted.length - 1], effective.quantile(1 - 1e-6)));
        return IntStream.rangeClosed(-3, POINTS + 3)
                .mapToDouble(i -> first + (i - 0.5) * step)
                .filter(age -> age > 0)
                .mapToObj(age -> new Point(
                        calibration.label(),
                        age,
                        Math.exp(specified.logDensity(age)),
                        slope(
                                effective::cdf,
                                age,
                                priorWidth,
                                new Range(effective.quantile(1e-6), Double.POSITIVE_INFINITY)),
                        slope(sampled, age, posteriorWidth, possible)))
                .toList();
    }

    /**
     * A CDF's slope under the biweight kernel, which is a sum of nested windows with the weights u(1 - u²). The windows stop at
     * the bounds, so that a hard minimum stays sharp.
     */
    private static double slope(DoubleUnaryOperator cdf, double age, double width, Range bounds) {
        double mass = 0;
        double length = 0;
        for (int window = 1; window < WINDOWS && age >= bounds.min() && age <= bounds.max(); window++) {
            double u = (double) window / WINDOWS;
            double from = Math.max(bounds.min(), age - REACH * u * width);
            double to = Math.min(bounds.max(), age + REACH * u * width);
            mass += u * (1 - u * u) * (cdf.applyAsDouble(to) - cdf.applyAsDouble(from));
            length += u * (1 - u * u) * (to - from);
        }
        return length > 0 ? mass / length : 0;
    }
}
