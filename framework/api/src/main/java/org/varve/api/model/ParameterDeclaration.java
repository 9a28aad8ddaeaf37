package org.varve.api.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter that a model needs.
 *
 * @param name its key under {@code [priors]}
 * @param components the names of a simplex's components; empty for one number
 * @param timePower its dimension: -1 for a rate, 0 for a pure number
 * @param defaultPrior null when the user must fix the value
 */
public record ParameterDeclaration(
        String name,
        Domain domain,
        List<String> components,
        double timePower,
        @Nullable DefaultPrior defaultPrior) {

    /** A proper prior that gives the same ages in any time unit. */
    public interface DefaultPrior {
        /** A density expression, given a typical age of the tree's oldest calibration and the number of taxa. */
        String expression(double timeScale, int taxa);
    }

    /** A number without a dimension. */
    public static ParameterDeclaration number(String name, Domain domain, String defaultPrior) {
        return new ParameterDeclaration(name, domain, List.of(), 0, (timeScale, taxa) -> defaultPrior);
    }

    public static ParameterDeclaration simplex(String name, List<String> components) {
        return new ParameterDeclaration(name, Domain.SIMPLEX, components, 0, (timeScale, taxa) -> "dirichlet(1)");
    }

    public int size() {
        return Math.max(1, components.size());
    }
}
