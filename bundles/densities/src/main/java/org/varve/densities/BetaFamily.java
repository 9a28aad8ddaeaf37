package org.varve.densities;

import java.util.List;
import org.apache.commons.math3.special.Beta;
import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** The beta density, for proportions. */
@Component(service = DensityFamily.class)
public final class BetaFamily extends Family {
    public BetaFamily() {
        super(
                "beta",
                "The beta density between 0 and 1.",
                DensityParameter.number("alpha"),
                DensityParameter.number("beta"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        double alpha = arguments.positive("alpha");
        double beta = arguments.positive("beta");
        return new BetaDensity(alpha, beta, Beta.logBeta(alpha, beta));
    }

    private record BetaDensity(double alpha, double beta, double logBeta) implements Density {
        @Override
        public double logDensity(double x) {
            return x <= 0 || x >= 1
                    ? Double.NEGATIVE_INFINITY
                    : (alpha - 1) * Math.log(x) + (beta - 1) * Math.log1p(-x) - logBeta;
        }

        @Override
        public Range support() {
            return new Range(0, 1);
        }

        @Override
        public List<Double> landmarks() {
            return List.of(mean());
        }

        @Override
        public double cdf(double x) {
            return x <= 0 ? 0 : x >= 1 ? 1 : Beta.regularizedBeta(x, alpha, beta);
        }

        @Override
        public double mean() {
            return alpha / (alpha + beta);
        }
    }
}
