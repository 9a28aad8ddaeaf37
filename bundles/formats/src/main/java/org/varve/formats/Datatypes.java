package org.varve.formats;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.InputException;
import org.varve.phylo.Alphabet;
import org.varve.text.Spelling;

/** NEXUS's datatypes, in lower case. */
final class Datatypes {
    private static final String EXAMPLE = "Write it like datatype=mixed(standard:1-62,dna:63-1062).";

    private Datatypes() {}

    static Optional<Alphabet> alphabet(String type) {
        return switch (type) {
            case "dna", "rna", "nucleotide", "nucleotides" -> Optional.of(Alphabet.DNA);
            case "protein", "aa" -> Optional.of(Alphabet.PROTEIN);
            case "standard", "restriction", "binary" -> Optional.of(Alphabet.STANDARD);
            default -> Optional.empty();
        };
    }

    /** Each alphabet's columns, from a list such as {@code (standard:1-62, dna:63-1062)}, which must give every column one. */
    static Map<Alphabet, BitSet> columns(String list, int sites) {
        Map<Alphabet, BitSet> columns = new LinkedHashMap<>();
        BitSet covered = new BitSet();
        for (String piece : list.replaceAll("[()]", "").split(",", -1)) {
            String[] sides = piece.split(":", 2);
            Alphabet alphabet = alphabet(sides[0].strip())
                    .filter(any -> sides.length == 2)
                    .orElseThrow(() -> new InputException(
                            "The mixed datatype holds " + Spelling.quote(piece.strip())
                                    + ", and Varve reads only ranges of DNA, protein and standard characters.",
                            piece.contains("continuous")
                                    ? "Take the continuous characters out of the matrix, or code them as ordered states."
                                    : EXAMPLE));
            BitSet own = new Ranges(sites).resolve(List.of(sides[1].strip().split("\\s+", -1)), "The mixed datatype");
            if (own.intersects(covered)) {
                throw new InputException("The mixed datatype gives some characters two types.", EXAMPLE);
            }
            covered.or(own);
            if (!own.isEmpty()) {
                columns.computeIfAbsent(alphabet, any -> new BitSet()).or(own);
            }
        }
        if (covered.cardinality() < sites) {
            throw new InputException(
                    "The mixed datatype gives no type to character " + (covered.nextClearBit(0) + 1) + ".", EXAMPLE);
        }
        return columns;
    }
}
