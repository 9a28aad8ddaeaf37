package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.phylo.SitePatterns;

/** Numbers distinct pairs in the order in which they are met, through an open-addressing table. */
final class Classifier {
    private static final int FREE = -1;

    private final int[] table;
    private final int[] found;

    Classifier(int patterns) {
        table = new int[Integer.highestOneBit(patterns) * 4];
        found = new int[patterns];
    }

    static void pair(int[] left, int[] right, int[] pairs) {
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = left[i] << 16 | right[i];
        }
    }

    /** Pairs each of a taxon's codes with 0, the one class of no subtree. */
    static void pairCodes(SitePatterns patterns, int[] members, int taxon, int[] pairs) {
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = patterns.code(members[i], taxon) << 16;
        }
    }

    /** Replaces each pair by its number, and returns the distinct ones. */
    int[] number(int[] pairs) {
        Arrays.fill(table, FREE);
        int shift = Integer.numberOfLeadingZeros(table.length - 1);
        int count = 0;
        for (int i = 0; i < pairs.length; i++) {
            int at = (pairs[i] * 0x9E3779B1) >>> shift;
            while (table[at] != FREE && found[table[at]] != pairs[i]) {
                at = (at + 1) & (table.length - 1);
            }
            if (table[at] == FREE) {
                found[count] = pairs[i];
                table[at] = count++;
            }
            pairs[i] = table[at];
        }
        return Arrays.copyOf(found, count);
    }
}
