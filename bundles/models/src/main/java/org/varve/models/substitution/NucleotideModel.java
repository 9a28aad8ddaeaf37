package org.varve.models.substitution;

import java.util.List;
import java.util.Optional;
import org.varve.api.model.Domain;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SubstitutionModel;
import org.varve.phylo.Alphabet;

/** What the DNA models have in common. The states are A, C, G and T. */
abstract class NucleotideModel implements SubstitutionModel {
    static final ParameterDeclaration KAPPA = transitionRate("kappa");

    /** Whether a model's frequencies are parameters. */
    enum Frequencies {
        EQUAL,
        FREE
    }

    private final String name;
    private final String description;
    private final Frequencies frequencies;
    private final List<ParameterDeclaration> parameters;

    NucleotideModel(String name, String description, Frequencies frequencies, ParameterDeclaration... parameters) {
        this.name = name;
        this.description = description;
        this.frequencies = frequencies;
        this.parameters = List.of(parameters);
    }

    static ParameterDeclaration transitionRate(String name) {
        return ParameterDeclaration.number(name, Domain.POSITIVE, "lognormal(meanlog=1, sdlog=1.25)");
    }

    /** Transversions at rate 1, and the two transitions at these rates. */
    static double[] withTransitions(double purines, double pyrimidines) {
        return new double[] {1, purines, 1, 1, pyrimidines, 1};
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String description() {
        return description;
    }

    @Override
    public final Alphabet alphabet() {
        return Alphabet.DNA;
    }

    @Override
    public final List<ParameterDeclaration> parameters() {
        return parameters;
    }

    @Override
    public final Optional<double[]> frequencies() {
        return frequencies == Frequencies.EQUAL ? Optional.of(new double[] {0.25, 0.25, 0.25, 0.25}) : Optional.empty();
    }
}
