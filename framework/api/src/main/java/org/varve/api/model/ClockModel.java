package org.varve.api.model;

import java.util.List;
import java.util.Optional;
import org.varve.api.Provider;

/** How rates vary across branches, around a mean rate that every clock has. */
public interface ClockModel extends Provider {
    /** The parameters besides the mean rate. Each is one number. */
    List<ParameterDeclaration> parameters();

    /** The density of the rates; empty when every branch has the mean rate. */
    Optional<RateDensity> density(double meanRate, double[] values);
}
