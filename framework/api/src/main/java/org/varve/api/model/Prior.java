package org.varve.api.model;

import java.util.List;
import org.varve.api.density.Density;

/** The prior on all components of one parameter. */
public sealed interface Prior {
    /** The prior as a user would write it. */
    String text();

    /** No uncertainty. */
    record Fixed(double[] values, String text) implements Prior {}

    /** One density for each component, cut to the parameter's domain. */
    record Independent(Density density, String text) implements Prior {}

    /** A density of its own for each component, cut to the parameter's domain. */
    record Separate(List<Density> densities, String text) implements Prior {}

    /** A Dirichlet density on a simplex. */
    record Dirichlet(double[] concentrations, String text) implements Prior {}

    /**
     * A density on the components' average, and a symmetric Dirichlet on their shares, as MCMCTree has across loci.
     *
     * @param squared whether both apply to the squares of the components
     */
    record AverageAndShares(Density average, double concentration, boolean squared, String text) implements Prior {}
}
