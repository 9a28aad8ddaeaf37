package org.varve.api.model;

import java.util.List;
import java.util.Optional;
import org.varve.api.Provider;
import org.varve.phylo.Alphabet;

/** The exchange rates of a reversible model, such as HKY or LG. */
public interface SubstitutionModel extends Provider {
    Alphabet alphabet();

    List<ParameterDeclaration> parameters();

    /** The model's own state frequencies; empty if they are estimated. */
    Optional<double[]> frequencies();

    /**
     * The symmetric exchange rates, on any scale, for the state pairs (0,1), (0,2), ..., (1,2), ...
     *
     * @param values every component of every parameter, in order
     */
    double[] exchangeRates(double[] values, double[] frequencies);

    /** The jumps, if this averages over models. They take this model's values, and must leave any that follow alone. */
    default Optional<ModelJump> jump() {
        return Optional.empty();
    }
}
