package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SubstitutionModel;
import org.varve.phylo.Alphabet;

/** An amino-acid matrix with nothing to estimate. */
class EmpiricalProteinModel implements SubstitutionModel {
    private final String name;
    private final String authors;
    private final double[] table;

    /** A published one, from its table. */
    EmpiricalProteinModel(String name, String authors) {
        this(name, authors, PamlMatrix.read(PamlMatrix.published(name)));
    }

    /** {@code table} is as {@link PamlMatrix#read} gives it. */
    EmpiricalProteinModel(String name, String authors, double[] table) {
        this.name = name;
        this.authors = authors;
        this.table = table;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String description() {
        return "The amino-acid matrix of " + authors + ".";
    }

    @Override
    public final Alphabet alphabet() {
        return Alphabet.PROTEIN;
    }

    @Override
    public final List<ParameterDeclaration> parameters() {
        return List.of();
    }

    @Override
    public final Optional<double[]> frequencies() {
        return Optional.of(Arrays.copyOfRange(table, PamlMatrix.PAIRS, table.length));
    }

    @Override
    public final double[] exchangeRates(double[] values, double[] frequencies) {
        return Arrays.copyOf(table, PamlMatrix.PAIRS);
    }
}
