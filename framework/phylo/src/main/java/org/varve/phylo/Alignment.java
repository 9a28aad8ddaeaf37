package org.varve.phylo;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Aligned sequences. The arrays are shared, and never written.
 *
 * @param codes one row per taxon, in the alphabet's codes
 * @param weights how many sites each column stands for
 * @param charsets named sets of columns, counted from 0
 * @param taxsets named sets of taxa
 */
public record Alignment(
        Taxa taxa,
        Alphabet alphabet,
        byte[][] codes,
        int[] weights,
        Map<String, BitSet> charsets,
        Map<String, List<String>> taxsets) {

    /** An alignment with one site per column and no named sets. */
    public static Alignment of(Taxa taxa, Alphabet alphabet, byte[][] codes) {
        int[] weights = new int[codes[0].length];
        Arrays.fill(weights, 1);
        return new Alignment(taxa, alphabet, codes, weights, Map.of(), Map.of());
    }

    public int columns() {
        return weights.length;
    }
}
