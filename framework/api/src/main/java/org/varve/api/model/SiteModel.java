package org.varve.api.model;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Ascertainment;

/** A substitution model with its frequencies and its rates across sites, as a pure function of its parameters. */
public interface SiteModel {
    /** The model in IQ-TREE's notation. */
    String notation();

    List<ModelParameter> parameters();

    /** The number of its process's components. */
    int categories();

    /** What a backend must take to compute its process at any values. */
    default ProcessKind kind() {
        return ProcessKind.PLAIN;
    }

    /** Which sites could have been collected. A {@link Partition} keeps those alone, and its likelihood is conditioned on that. */
    default Ascertainment ascertainment() {
        return Ascertainment.NONE;
    }

    /** The process for every component of every parameter, in order. */
    SiteProcess process(double[] values);

    /** The moves of several free parameters together that help a chain which has no expansion of the likelihood. */
    default List<Ridge> ridges() {
        return List.of();
    }

    /**
     * The weights, if this is a mixture of profiles. Each profile has as many components, in a row, whose weights are in
     * proportion to its own, and the invariant sites have the profiles' mean frequencies.
     */
    default Optional<ModelParameter> profileWeights() {
        return Optional.empty();
    }

    /** The estimated parameters of a mixture of free rates. Their posterior is narrow and bent, so that no quadratic follows it. */
    default List<ModelParameter> freeRates() {
        return List.of();
    }

    /** How users read the values, if that is in other terms than they are kept in. It returns a new array. */
    default Optional<UnaryOperator<double[]>> display() {
        return jump().map(jump -> jump::shown);
    }

    /** The jumps, if this averages over models. They take every component of every parameter. */
    default Optional<ModelJump> jump() {
        return Optional.empty();
    }
}
