package org.varve.densities;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** MCMCTree's L: a truncated Cauchy density above a minimum, with a power tail below it. */
@Component(service = DensityFamily.class)
public final class LowerBoundFamily extends Family {
    public LowerBoundFamily() {
        super(
                "L",
                "MCMCTree's soft minimum: a Cauchy density with its mode at min(1 + p) and the scale min c.",
                DensityParameter.number("min"),
                DensityParameter.number("p", 0.1),
                DensityParameter.number("c", 1),
                tailParameter("left"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        double min = arguments.positive("min");
        double p = arguments.number("p");
        double c = arguments.positive("c");
        double left = tail(arguments, "left");
        if (p < 0) {
            throw new InputException("p is below 0, which puts the mode below the minimum.", "Give p as 0 or more.");
        }
        double peak = (1 - left) / (Math.PI * (0.5 + Math.atan(p / c) / Math.PI) * min * c);
        double atMinimum = peak / (1 + p * p / (c * c));
        return new TruncatedCauchy(min, min * (1 + p), min * c, left, peak, atMinimum * min / left);
    }

    private record TruncatedCauchy(double min, double mode, double scale, double left, double peak, double power)
            implements Density {
        @Override
        public double logDensity(double x) {
            if (x < min) {
                return left == 0 || x <= 0
                        ? Double.NEGATIVE_INFINITY
                        : Math.log(left * power / min) + (power - 1) * Math.log(x / min);
            }
            double z = (x - mode) / scale;
            return Math.log(peak / (1 + z * z));
        }

        @Override
        public Range support() {
            return new Range(left == 0 ? min : 0, Double.POSITIVE_INFINITY);
        }

        @Override
        public Range statedBounds() {
            return new Range(min, Double.POSITIVE_INFINITY);
        }

        @Override
        public List<Double> landmarks() {
            return List.of(min, mode);
        }

        @Override
        public double cdf(double x) {
            if (x < min) {
                return left == 0 || x <= 0 ? 0 : left * Math.pow(x / min, power);
            }
            return left + peak * scale * (Math.atan((x - mode) / scale) - Math.atan((min - mode) / scale));
        }

        @Override
        public double quantile(double probability) {
            if (probability < left) {
                return min * Math.pow(probability / left, 1 / power);
            }
            double angle = (probability - left) / (peak * scale) + Math.atan((min - mode) / scale);
            return probability >= 1 ? Double.POSITIVE_INFINITY : mode + scale * Math.tan(angle);
        }

        @Override
        public double mean() {
            return Double.NaN;
        }
    }
}
