package org.varve.densities;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** The normal density. */
@Component(service = DensityFamily.class)
public final class NormalFamily extends Family {
    public NormalFamily() {
        super("normal", "The normal density.", DensityParameter.number("mean"), DensityParameter.number("sd"), OFFSET);
    }

    @Override
    public Density create(DensityArguments arguments) {
        double sd = arguments.positive("sd");
        return new Normal(arguments.number("mean") + arguments.number("offset"), sd, Math.log(sd));
    }

    private record Normal(double mean, double sd, double logSd) implements Density {
        @Override
        public double logDensity(double x) {
            return StandardNormal.logDensity((x - mean) / sd) - logSd;
        }

        @Override
        public Range support() {
            return new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
        }

        @Override
        public List<Double> landmarks() {
            return List.of(mean);
        }

        @Override
        public double cdf(double x) {
            return StandardNormal.cdf((x - mean) / sd);
        }

        @Override
        public double quantile(double probability) {
            return mean + sd * StandardNormal.quantile(probability);
        }
    }
}
