package org.varve.api.model;

import java.util.List;
import java.util.Optional;

/** The strict clock, which samplers need too for their first guesses. */
public class OneRate implements ClockModel {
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
