package org.varve.models.substitution;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.ParameterDeclaration;

/** A nucleotide model in which some of the six exchange rates are equal. */
final class TiedRates extends NucleotideModel {
    private static final List<String> PAIRS = List.of("AC", "AG", "AT", "CG", "CT", "GT");

    private final String classes;

    /** {@code classes} numbers each pair's rate from 0, in the order of IQ-TREE's braces. */
    TiedRates(String name, String classes) {
        super(
                name,
                "Exchange rates that are tied as " + classes + ".",
                Frequencies.FREE,
                ParameterDeclaration.simplex(
                        "exchange_rates",
                        classes.chars()
                                .sorted()
                                .distinct()
                                .mapToObj(own -> IntStream.range(0, PAIRS.size())
                                        .filter(pair -> classes.charAt(pair) == own)
                                        .mapToObj(PAIRS::get)
                                        .collect(Collectors.joining("_")))
                                .toList()));
        this.classes = classes;
    }

    @Override
    public double[] exchangeRates(double[] values, double[] frequencies) {
        return classes.chars().mapToDouble(own -> values[own - '0']).toArray();
    }
}
