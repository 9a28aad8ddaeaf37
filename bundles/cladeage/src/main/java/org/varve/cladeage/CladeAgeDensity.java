package org.varve.cladeage;

import java.util.List;
import org.varve.api.density.Density;
import org.varve.api.density.Quadrature;
import org.varve.api.density.Range;

/**
 * y(T) = E[1(a ≤ T) ψ q(T - a)] / E[1(a > T) + 1(a ≤ T) s(T - a)], for a fossil age a that is uniform on a range.
 * It is tabulated once, on each side of its kink at the range's top, and normalised.
 */
final class CladeAgeDensity implements Density {
    private final Range fossil;
    private final LogTable within;
    private final LogTable beyond;
    private final Quadrature quadrature;
    private final double logMass;

    CladeAgeDensity(Range fossil, RateAverages rates) {
        this.fossil = fossil;
        double width = fossil.width();
        // Within the range, y rises from 0 in proportion to the time since its start; the table holds y over that time.
        within = new LogTable(
                rates.unit,
                fossil.isPoint() ? rates.unit : width,
                time -> fossil.isPoint()
                        ? 0
                        : Math.log(rates.mean(rates.logFirstFossil, 0, time)
                                / (width - time + time * rates.mean(rates.logSurvival, 0, time))));
        beyond = new LogTable(
                rates.unit,
                rates.horizon,
                time -> Math.log(
                        rates.mean(rates.logFirstFossil, time, width) / rates.mean(rates.logSurvival, time, width)));
        quadrature = new Quadrature(new Density() {
            @Override
            public double logDensity(double age) {
                return unnormalised(age);
            }

            @Override
            public Range support() {
                return new Range(fossil.min(), Double.POSITIVE_INFINITY);
            }

            @Override
            public List<Double> landmarks() {
                return List.of(fossil.max());
            }
        });
        logMass = Math.log(quadrature.mass());
    }

    private double unnormalised(double age) {
        if (age >= fossil.max()) {
            return beyond.at(age - fossil.max());
        }
        return age <= fossil.min()
                ? Double.NEGATIVE_INFINITY
                : Math.log(age - fossil.min()) + within.at(age - fossil.min());
    }

    @Override
    public double logDensity(double age) {
        return unnormalised(age) - logMass;
    }

    @Override
    public Range support() {
        return new Range(fossil.min(), Double.POSITIVE_INFINITY);
    }

    /** A fossil states no maximum: a clade's sister may well have a far older one. */
    @Override
    public Range statedBounds() {
        return support();
    }

    @Override
    public List<Double> landmarks() {
        return List.of(fossil.max());
    }

    @Override
    public double cdf(double age) {
        return quadrature.cdf(age);
    }

    @Override
    public double quantile(double probability) {
        return quadrature.quantile(probability);
    }

    @Override
    public double mean() {
        return quadrature.mean();
    }
}
