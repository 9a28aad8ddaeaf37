package org.varve.setup.mrbayes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.Taxa;
import org.varve.setup.draft.Sequences;
import org.varve.text.Spelling;

/** MrBayes's one matrix, which is an alignment for each of its datatypes. */
final class Matrix {
    private final List<Alignment> alignments;
    /** By column of the whole: the index of its alignment, and its column there. */
    private final int[] owners;

    private final int[] places;

    Matrix(List<Alignment> alignments) {
        this.alignments = alignments;
        owners = new int[alignments.stream().mapToInt(Alignment::columns).sum()];
        places = IntStream.range(0, owners.length).toArray();
        for (int index = 0; index < alignments.size(); index++) {
            int[] own =
                    alignments.get(index).assumptions().sourceColumns().stream().toArray();
            for (int column = 0; column < own.length; column++) {
                owners[own[column]] = index;
                places[own[column]] = column;
            }
        }
    }

    int columns() {
        return owners.length;
    }

    Taxa taxa() {
        return alignments.get(0).taxa();
    }

    Alphabet alphabet(int column) {
        return alignments.get(owners[column]).alphabet();
    }

    /** The default partition: each stretch of one datatype. */
    List<BitSet> stretches() {
        List<BitSet> stretches = new ArrayList<>();
        for (int column = 0; column < owners.length; column++) {
            if (column == 0 || owners[column] != owners[column - 1]) {
                stretches.add(new BitSet());
            }
            stretches.get(stretches.size() - 1).set(column);
        }
        return stretches;
    }

    /** Some columns of one datatype, for the taxa that are not deleted. */
    Sequences sequences(String part, int[] columns, BitSet ordered, BitSet deleted) {
        if (Arrays.stream(columns).anyMatch(column -> owners[column] != owners[columns[0]])) {
            throw new InputException(
                    "The part " + Spelling.quote(part) + " of the partition holds characters of two datatypes.",
                    "Give each datatype parts of its own, as MrBayes also demands.");
        }
        Alignment alignment = alignments.get(owners[columns[0]]);
        boolean standard = alignment.alphabet() == Alphabet.STANDARD;
        String letters = alignment.alphabet() == Alphabet.DNA
                ? "-ACMGRSVTWYHKDBN"
                : alignment.alphabet().letters() + "BZJX";
        Map<String, String> rows = new LinkedHashMap<>();
        IntStream.range(0, taxa().size()).filter(taxon -> !deleted.get(taxon)).forEach(taxon -> {
            StringBuilder row = new StringBuilder();
            for (int column : columns) {
                byte code = alignment.codes()[taxon][places[column]];
                row.append(standard ? (char) code : letters.charAt(code));
            }
            rows.put(taxa().name(taxon), row.toString());
        });
        return new Sequences(
                alignment.alphabet(),
                rows,
                Arrays.stream(columns)
                        .filter(column -> standard)
                        .mapToObj(column -> {
                            DiscreteCharacter character = alignment.characters().get(places[column]);
                            return new DiscreteCharacter(character.states(), ordered.get(column), character.sets());
                        })
                        .toList());
    }
}
