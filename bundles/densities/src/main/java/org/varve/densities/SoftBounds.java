package org.varve.densities;

import java.util.List;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/** Flat between two bounds, with a power tail below and an exponential tail above that join it continuously. */
record SoftBounds(double min, double max, double left, double right, double height, double logHeight)
        implements Density {
    SoftBounds(double min, double max, double left, double right) {
        this(min, max, left, right, (1 - left - right) / (max - min), Math.log((1 - left - right) / (max - min)));
    }

    private double power() {
        return height * min / left;
    }

    private double decay() {
        return height / right;
    }

    @Override
    public double logDensity(double x) {
        if (x < min) {
            return left == 0 || x <= 0 ? Double.NEGATIVE_INFINITY : logHeight + (power() - 1) * Math.log(x / min);
        }
        return x <= max ? logHeight : logHeight - decay() * (x - max);
    }

    @Override
    public Range support() {
        return new Range(left == 0 ? min : 0, right == 0 ? max : Double.POSITIVE_INFINITY);
    }

    @Override
    public Range statedBounds() {
        return new Range(min, max);
    }

    @Override
    public List<Double> landmarks() {
        return List.of(min, max);
    }

    @Override
    public double cdf(double x) {
        if (x < min) {
            return left == 0 || x <= 0 ? 0 : left * Math.pow(x / min, power());
        }
        return x <= max ? left + height * (x - min) : 1 - right * Math.exp(-decay() * (x - max));
    }

    @Override
    public double quantile(double probability) {
        if (probability < left) {
            return min * Math.pow(probability / left, 1 / power());
        }
        return probability <= 1 - right
                ? min + (probability - left) / height
                : max - Math.log((1 - probability) / right) / decay();
    }

    @Override
    public double mean() {
        return left * min / (1 + (left == 0 ? 0 : 1 / power()))
                + (1 - left - right) * (min + max) / 2
                + right * (max + 1 / decay());
    }
}
