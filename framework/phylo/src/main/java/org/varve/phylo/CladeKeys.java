package org.varve.phylo;

import java.util.BitSet;

/**
 * A clade's key is the sum of its taxa's, which are 64 scrambled bits each. Two of a billion clades share a key with a
 * probability of 3%, and two of a million with one of 3e-8.
 */
public final class CladeKeys {
    private CladeKeys() {}

    public static long of(int taxon) {
        return scramble(taxon + 1L);
    }

    public static long of(BitSet taxa) {
        return taxa.stream().mapToLong(CladeKeys::of).sum();
    }

    /** The SplitMix64 generator's output for a counter. */
    public static long scramble(long value) {
        long bits = value * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
