package org.varve.densities;

import java.util.List;
import org.apache.commons.math3.special.Gamma;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/** The gamma density above an offset. */
record GammaDensity(double shape, double rate, double offset, double logConstant) implements Density {
    /** Beyond this, the series for the incomplete gamma function takes too long. */
    private static final double MOST_SHAPE = 1e8;

    GammaDensity {
        if (shape > MOST_SHAPE) {
            throw new InputException(
                    "A gamma density's shape is over the limit of 1e8.",
                    "So narrow a density is a normal one: use that.");
        }
    }

    GammaDensity(double shape, double rate, double offset) {
        this(shape, rate, offset, shape * Math.log(rate) - Gamma.logGamma(shape));
    }

    @Override
    public double logDensity(double x) {
        double y = x - offset;
        if (y < 0 || (y == 0 && shape != 1) || y == Double.POSITIVE_INFINITY) {
            return Double.NEGATIVE_INFINITY;
        }
        return logConstant - rate * y + (shape == 1 ? 0 : (shape - 1) * Math.log(y));
    }

    @Override
    public Range support() {
        return new Range(offset, Double.POSITIVE_INFINITY);
    }

    @Override
    public List<Double> landmarks() {
        return List.of(mean());
    }

    @Override
    public double cdf(double x) {
        double y = rate * (x - offset);
        return y <= 0 ? 0 : y > 1e3 * (shape + 1) ? 1 : Gamma.regularizedGammaP(shape, y);
    }

    @Override
    public double quantile(double probability) {
        if (probability <= 0 || probability >= 1) {
            return probability <= 0 ? offset : Double.POSITIVE_INFINITY;
        }
        return offset + GammaQuantile.of(shape, probability) / rate;
    }

    @Override
    public double mean() {
        return offset + shape / rate;
    }
}
