package org.varve.densities;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;
import org.varve.text.Numbers;

/** The lognormal density above an offset. */
@Component(service = DensityFamily.class)
public final class LognormalFamily extends Family {
    public LognormalFamily() {
        super(
                "lognormal",
                "ln(x - offset) is normal with this mean and standard deviation.",
                DensityParameter.number("meanlog"),
                DensityParameter.number("sdlog"),
                OFFSET);
    }

    @Override
    public Density create(DensityArguments arguments) {
        double meanlog = arguments.number("meanlog");
        if (Math.abs(meanlog) > 100) {
            throw new InputException(
                    "meanlog is " + Numbers.exact(meanlog) + ", which is no plausible logarithm.",
                    "Give the mean of ln(x - offset), not of x.");
        }
        double sdlog = arguments.positive("sdlog");
        return new Lognormal(meanlog, sdlog, Math.log(sdlog), arguments.number("offset"));
    }

    private record Lognormal(double meanlog, double sdlog, double logSdlog, double offset) implements Density {
        @Override
        public double logDensity(double x) {
            if (x <= offset) {
                return Double.NEGATIVE_INFINITY;
            }
            double log = Math.log(x - offset);
            return StandardNormal.logDensity((log - meanlog) / sdlog) - logSdlog - log;
        }

        @Override
        public Range support() {
            return new Range(offset, Double.POSITIVE_INFINITY);
        }

        @Override
        public List<Double> landmarks() {
            return List.of(quantile(0.5));
        }

        @Override
        public double cdf(double x) {
            return x <= offset ? 0 : StandardNormal.cdf((Math.log(x - offset) - meanlog) / sdlog);
        }

        @Override
        public double quantile(double probability) {
            return offset + Math.exp(meanlog + sdlog * StandardNormal.quantile(probability));
        }

        @Override
        public double mean() {
            return offset + Math.exp(meanlog + sdlog * sdlog / 2);
        }
    }
}
