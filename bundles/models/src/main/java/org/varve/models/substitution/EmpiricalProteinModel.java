package org.varve.models.substitution;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SubstitutionModel;
import org.varve.phylo.Alphabet;

/** A published amino-acid matrix, read from the table beside this class. */
abstract class EmpiricalProteinModel implements SubstitutionModel {
    private final String name;
    private final String authors;
    private final double[] table;

    EmpiricalProteinModel(String name, String authors) {
        this.name = name;
        this.authors = authors;
        try (InputStream in = requireNonNull(EmpiricalProteinModel.class.getResourceAsStream(name + ".txt"))) {
            table = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .flatMap(line -> Arrays.stream(line.split(" ")))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        return Optional.of(Arrays.copyOf(table, alphabet().states()));
    }

    @Override
    public final double[] exchangeRates(double[] values, double[] frequencies) {
        return Arrays.copyOfRange(table, alphabet().states(), table.length);
    }
}
