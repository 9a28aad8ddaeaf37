package org.varve.densities;

import java.util.List;
import java.util.stream.Stream;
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
                "ln(x - offset) is normal. Give meanlog and sdlog, or the 2.5% and 97.5% points of x as low and high.",
                DensityParameter.alternative("meanlog"),
                DensityParameter.alternative("sdlog"),
                OFFSET,
                DensityParameter.alternative("low"),
                DensityParameter.alternative("high"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        List<String> given = Stream.of("meanlog", "sdlog", "low", "high")
                .filter(arguments::has)
                .toList();
        if (given.equals(List.of("low", "high"))) {
            return spanning(arguments.number("low"), arguments.number("high"), arguments.number("offset"));
        }
        if (!given.equals(List.of("meanlog", "sdlog"))) {
            throw new InputException(
                    "lognormal needs meanlog and sdlog, or else low and high.",
                    "Write lognormal(meanlog=2, sdlog=0.5), or lognormal(low=3, high=20) for a central 95% range.");
        }
        double meanlog = arguments.number("meanlog");
        if (Math.abs(meanlog) > 100) {
            throw new InputException(
                    "meanlog is " + Numbers.exact(meanlog) + ", which is no plausible logarithm.",
                    "Give the mean of ln(x - offset), not of x.");
        }
        double sdlog = arguments.positive("sdlog");
        return new Lognormal(meanlog, sdlog, Math.log(sdlog), arguments.number("offset"));
    }

    /** The logarithms of the range's ends lie 1.96 standard deviations from their mean. */
    private static Density spanning(double low, double high, double offset) {
        double from = Math.log(low - offset);
        double to = Math.log(high - offset);
        if (!Double.isFinite(from + to) || from >= to) {
            throw new InputException(
                    "The range " + Numbers.exact(low) + " to " + Numbers.exact(high)
                            + " does not run upward from above " + Numbers.exact(offset) + ".",
                    "Give offset < low < high. Both ends include the offset.");
        }
        double sdlog = (to - from) / (2 * StandardNormal.quantile(0.975));
        return new Lognormal((from + to) / 2, sdlog, Math.log(sdlog), offset);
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
