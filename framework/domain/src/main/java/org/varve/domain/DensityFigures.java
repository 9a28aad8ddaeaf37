package org.varve.domain;

import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Quadrature;
import org.varve.text.Key;
import org.varve.text.Numbers;

/** The figures by which densities are shown and compared. */
public final class DensityFigures {
    /** From this Kolmogorov distance on, an effective prior is reported as unlike the specified one. */
    public static final double LARGE_GAP = 0.1;

    private static final int POINTS = 200;

    private DensityFigures() {}

    /** A density's mean, SD, median and central 95% interval. */
    public record Summary(
            double mean,
            double sd,
            double median,
            @Key("q2.5") double low,
            @Key("q97.5") double high) {}

    public static Summary of(Density density) {
        return new Summary(
                density.mean(), density.sd(), density.quantile(0.5), density.quantile(0.025), density.quantile(0.975));
    }

    public static String interval(Density density) {
        return Numbers.rounded(density.quantile(0.025), 4) + " to " + Numbers.rounded(density.quantile(0.975), 4);
    }

    /** The Kolmogorov distance, to within 0.003. */
    public static double distance(Density specified, Density effective) {
        Quadrature integral = new Quadrature(specified);
        return IntStream.range(0, POINTS)
                .mapToDouble(i -> (i + 0.5) / POINTS)
                .map(probability -> Math.abs(integral.cdf(effective.quantile(probability)) - probability))
                .max()
                .orElseThrow();
    }
}
