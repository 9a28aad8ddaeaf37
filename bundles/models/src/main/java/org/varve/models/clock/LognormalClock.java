package org.varve.models.clock;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.ClockModel;
import org.varve.api.model.Domain;
import org.varve.api.model.LognormalRates;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.RateDensity;

/** Independent rates: ln r is normal with variance σ² and mean ln m - σ²/2, so that the mean rate is m. */
@Component
public final class LognormalClock implements ClockModel {
    @Override
    public String name() {
        return "lognormal";
    }

    @Override
    public String description() {
        return "An independent lognormal rate on each branch.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Drummond et al. 2006", "PLoS Biology 4: e88"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of(ParameterDeclaration.number("clock_sigma", Domain.POSITIVE, "exponential(mean=0.5)"));
    }

    @Override
    public Optional<RateDensity> density(double meanRate, double[] values) {
        double sigma = values[0];
        return Optional.of(new Independent(
                Math.log(meanRate) - sigma * sigma / 2, sigma, 1 / sigma, -Math.log(2 * Math.PI * sigma * sigma)));
    }

    private record Independent(double centre, double sigma, double inverseSigma, double logConstant)
            implements LognormalRates {
        @Override
        public double variance() {
            return sigma * sigma;
        }

        @Override
        public boolean dependsOnBranchAbove() {
            return false;
        }

        @Override
        public double logDensity(Fork fork) {
            double left = (fork.left - centre) * inverseSigma;
            double right = (fork.right - centre) * inverseSigma;
            return logConstant - (left * left + right * right) / 2;
        }

        @Override
        public void standardise(Fork fork) {
            fork.left = (fork.left - centre) * inverseSigma;
            fork.right = (fork.right - centre) * inverseSigma;
        }

        @Override
        public void realise(Fork fork) {
            fork.left = centre + sigma * fork.left;
            fork.right = centre + sigma * fork.right;
        }
    }
}
