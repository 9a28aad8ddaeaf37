package org.varve.phylo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Aligned sequences. The arrays are shared, and never written.
 *
 * @param codes one row per taxon, in the alphabet's codes
 * @param weights how many sites each column stands for
 * @param charsets named sets of columns, counted from 0
 * @param taxsets named sets of taxa
 * @param characters for morphology, one for each column; otherwise none
 */
public record Alignment(
        Taxa taxa,
        Alphabet alphabet,
        byte[][] codes,
        int[] weights,
        Map<String, BitSet> charsets,
        Map<String, List<String>> taxsets,
        Assumptions assumptions,
        List<DiscreteCharacter> characters) {

    public Alignment(
            Taxa taxa,
            Alphabet alphabet,
            byte[][] codes,
            int[] weights,
            Map<String, BitSet> charsets,
            Map<String, List<String>> taxsets) {
        this(taxa, alphabet, codes, weights, charsets, taxsets, Assumptions.none(), List.of());
    }

    /** An alignment with one site per column and no named sets. */
    public static Alignment of(Taxa taxa, Alphabet alphabet, byte[][] codes) {
        int[] weights = new int[codes[0].length];
        Arrays.fill(weights, 1);
        return new Alignment(taxa, alphabet, codes, weights, Map.of(), Map.of());
    }

    public int columns() {
        return weights.length;
    }

    /** The same matrix, with what its file says of it. */
    public Alignment with(Map<String, BitSet> sites, Map<String, List<String>> members, Assumptions assumed) {
        return new Alignment(taxa, alphabet, codes, weights, sites, members, assumed, characters);
    }

    public Alignment withCharacters(List<DiscreteCharacter> others) {
        return new Alignment(taxa, alphabet, codes, weights, charsets, taxsets, assumptions, others);
    }

    /** The rows for which {@code naming} gives a name, under that name, here and in the taxsets. */
    public Alignment select(Function<String, Optional<String>> naming) {
        List<String> names = new ArrayList<>();
        List<byte[]> rows = new ArrayList<>();
        for (int taxon = 0; taxon < codes.length; taxon++) {
            Optional<String> name = naming.apply(taxa.name(taxon));
            if (name.isPresent()) {
                names.add(name.get());
                rows.add(codes[taxon]);
            }
        }
        UnaryOperator<List<String>> renamed =
                some -> some.stream().map(naming).flatMap(Optional::stream).toList();
        Map<String, List<String>> sets = new LinkedHashMap<>();
        taxsets.forEach((name, members) -> sets.put(name, renamed.apply(members)));
        return new Alignment(
                new Taxa(names),
                alphabet,
                rows.toArray(byte[][]::new),
                weights,
                charsets,
                sets,
                new Assumptions(
                        assumptions.excludedSites(),
                        renamed.apply(assumptions.excludedTaxa()),
                        assumptions.partition(),
                        assumptions.codonPositions()),
                characters);
    }

    /** Whether the taxon is here, with a known state at some site that is not excluded. */
    public boolean hasData(String taxon) {
        int row = taxa.indexOf(taxon);
        for (int site = 0; row >= 0 && site < weights.length; site++) {
            if (codes[row][site] != alphabet.missing()
                    && !assumptions.excludedSites().get(site)) {
                return true;
            }
        }
        return false;
    }
}
