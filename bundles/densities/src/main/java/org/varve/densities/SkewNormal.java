package org.varve.densities;

import java.util.List;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.Range;

/** Azzalini's skew normal: 2 φ(z) Φ(shape z) / scale. */
record SkewNormal(double location, double scale, double shape) implements Density {
    /** Reads the parameters whose names end in {@code suffix}. */
    static SkewNormal from(DensityArguments arguments, String suffix) {
        return new SkewNormal(
                arguments.number("location" + suffix),
                arguments.positive("scale" + suffix),
                arguments.number("shape" + suffix));
    }

    @Override
    public double logDensity(double x) {
        double z = (x - location) / scale;
        return Math.abs(z) > 1e100
                ? Double.NEGATIVE_INFINITY
                : Math.log(2 / scale) + StandardNormal.logDensity(z) + StandardNormal.logCdf(shape * z);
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
        return location + scale * shape * Math.sqrt(2 / (Math.PI * (1 + shape * shape)));
    }
}
