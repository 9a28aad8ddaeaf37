package org.varve.api.density;

import java.util.List;

/** An immutable, normalised density on the real line. */
public interface Density {
    /** One weighted part of a mixture. */
    record Part(double weight, Density density) {}

    /** The log density: minus infinity outside the support, and never NaN. */
    double logDensity(double x);

    /** The hard bounds, either of which may be infinite. */
    Range support();

    /**
     * Points at which the density jumps, has a kink or has a narrow peak. Numerical integrals are refined around them
     * and around the hard bounds. A density without a hard bound must name at least one point in its bulk.
     */
    default List<Double> landmarks() {
        return List.of();
    }

    default double cdf(double x) {
        return new Quadrature(this).cdf(x);
    }

    default double quantile(double probability) {
        return new Quadrature(this).quantile(probability);
    }

    /** The mean, or NaN if there is none. */
    default double mean() {
        return new Quadrature(this).mean();
    }

    /** The standard deviation, or NaN if there is none. */
    default double sd() {
        double mean = mean();
        return Math.sqrt(new Quadrature(this).expectation(x -> (x - mean) * (x - mean)));
    }

    /** The derivative of the log density. */
    default double logDensitySlope(double x) {
        double step = 1e-6 * Math.max(Math.abs(x), 1e-6);
        return (logDensity(x + step) - logDensity(x - step)) / (2 * step);
    }

    /**
     * The minimum and maximum that this density states, hard or soft. Two calibrations conflict when a node's stated
     * minimum is not below its ancestor's stated maximum.
     */
    default Range statedBounds() {
        Range support = support();
        return new Range(
                support.min() > 0 ? support.min() : quantile(0.001),
                Double.isFinite(support.max()) ? support.max() : quantile(0.999));
    }

    /** A mixture's parts, with weights that sum to 1; otherwise empty. */
    default List<Part> parts() {
        return List.of();
    }

    /** The belief that this expresses: itself, unless it was reweighted so that its effective prior is another density. */
    default Density specified() {
        return this;
    }
}
