package org.varve.statistics;

import java.util.List;
import org.apache.commons.math3.special.Beta;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/** Azzalini's skew t: 2 t_ν(z) T_(ν+1)(shape z √((ν + 1)/(ν + z²))) / scale. */
public record SkewT(double location, double scale, double shape, double df, double logConstant) implements Density {
    public SkewT(double location, double scale, double shape, double df) {
        this(location, scale, shape, df, Math.log(2 / (scale * Math.sqrt(df))) - Beta.logBeta(0.5, df / 2));
    }

    /** The one with this mean and standard deviation. It needs more than 2 degrees of freedom. */
    public static SkewT withMoments(double mean, double sd, double shape, double df) {
        double shift = new SkewT(0, 1, shape, df).mean();
        double scale = sd / Math.sqrt(df / (df - 2) - shift * shift);
        return new SkewT(mean - scale * shift, scale, shape, df);
    }

    @Override
    public double logDensity(double x) {
        double z = (x - location) / scale;
        if (Math.abs(z) > 1e100) {
            return Double.NEGATIVE_INFINITY;
        }
        double t = shape * z * Math.sqrt((df + 1) / (df + z * z));
        double tail = 0.5 * Beta.regularizedBeta((df + 1) / (df + 1 + t * t), (df + 1) / 2, 0.5);
        return logConstant - (df + 1) / 2 * Math.log1p(z * z / df) + Math.log(t < 0 ? tail : 1 - tail);
    }

    @Override
    public Range support() {
        return new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    @Override
    public List<Double> landmarks() {
        return List.of(location);
    }

    @Override
    public double mean() {
        double lean = shape / Math.sqrt(1 + shape * shape);
        return df <= 1
                ? Double.NaN
                : location + scale * lean * Math.sqrt(df) * Math.exp(Beta.logBeta(0.5, (df - 1) / 2)) / Math.PI;
    }
}
