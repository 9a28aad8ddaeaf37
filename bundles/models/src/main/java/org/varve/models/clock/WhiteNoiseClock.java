package org.varve.models.clock;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.ClockModel;
import org.varve.api.model.Domain;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.RateDensity;

/**
 * A branch with the expected length v = m t has a gamma length with the variance σ² v, and so the shape v/σ². All
 * lengths have the scale σ², so their sum along a path has the same law as one branch's.
 */
@Component
public final class WhiteNoiseClock implements ClockModel {
    @Override
    public String name() {
        return "igr";
    }

    @Override
    public String description() {
        return "Independent gamma rates (white noise): a length's variance is clock_variance times its mean.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Lepage et al. 2007", "Molecular Biology and Evolution 24: 2669–2680"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of(ParameterDeclaration.number("clock_variance", Domain.POSITIVE, "exponential(mean=0.1)"));
    }

    @Override
    public Optional<RateDensity> density(double meanRate, double[] values) {
        return Optional.of(new GammaBranches(Math.log(meanRate), 0, meanRate / values[0]));
    }
}
