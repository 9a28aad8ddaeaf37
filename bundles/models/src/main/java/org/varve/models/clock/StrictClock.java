package org.varve.models.clock;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.model.ClockModel;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.RateDensity;

/** One rate on every branch. */
@Component
public final class StrictClock implements ClockModel {
    @Override
    public String name() {
        return "strict";
    }

    @Override
    public String description() {
        return "One rate on every branch.";
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of();
    }

    @Override
    public Optional<RateDensity> density(double meanRate, double[] values) {
        return Optional.empty();
    }
}
