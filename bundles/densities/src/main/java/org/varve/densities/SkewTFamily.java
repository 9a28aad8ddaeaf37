package org.varve.densities;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.math3.special.Beta;
import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** MCMCTree's ST: 2 t_ν(z) T_(ν+1)(shape z √((ν + 1)/(ν + z²))) / scale. */
@Component(service = DensityFamily.class)
public final class SkewTFamily extends Family {
    public SkewTFamily() {
        super(
                "ST",
                "Azzalini's skew t, with df degrees of freedom.",
                Stream.of("location", "scale", "shape", "df")
                        .map(DensityParameter::number)
                        .toArray(DensityParameter[]::new));
    }

    @Override
    public Density create(DensityArguments arguments) {
        double scale = arguments.positive("scale");
        double df = arguments.positive("df");
        double logConstant = Math.log(2 / (scale * Math.sqrt(df))) - Beta.logBeta(0.5, df / 2);
        return new SkewT(arguments.number("location"), scale, arguments.number("shape"), df, logConstant);
    }

    private record SkewT(double location, double scale, double shape, double df, double logConstant)
            implements Density {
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
}
