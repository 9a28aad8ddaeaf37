package org.varve.models.clock;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.ClockModel;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.RateDensity;

/** Independent exponential rates with the mean m. */
@Component
public final class ExponentialClock implements ClockModel {
    @Override
    public String name() {
        return "exponential";
    }

    @Override
    public String description() {
        return "An independent exponential rate on each branch.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Drummond et al. 2006", "PLoS Biology 4: e88"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of();
    }

    @Override
    public Optional<RateDensity> density(double meanRate, double[] values) {
        return Optional.of(new GammaBranches(Math.log(meanRate), 1, 0));
    }
}
