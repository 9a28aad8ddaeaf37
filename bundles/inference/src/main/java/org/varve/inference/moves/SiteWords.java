package org.varve.inference.moves;

import java.util.stream.IntStream;

/** Fitch's steps on some words of 64 sites. A node's sets have one long for each word and state. */
final class SiteWords {
    private final int states;

    /** Where each word that counts starts. */
    private final int[] starts;

    private int count;

    /** All of so many words. */
    SiteWords(int states, int words) {
        this.states = states;
        starts = IntStream.range(0, words).map(word -> word * states).toArray();
        count = words;
    }

    /** Leaves out the words in which these sets allow every state, since they cost nothing anywhere. */
    void keepKnownIn(long[] sets) {
        count = 0;
        for (int word = 0; word < sets.length; word += states) {
            if (open(sets, word) != -1) {
                starts[count++] = word;
            }
        }
    }

    /** The number of sites that may have any state. */
    int open(long[] sets) {
        int open = 0;
        for (int i = 0; i < count; i++) {
            open += Long.bitCount(open(sets, starts[i]));
        }
        return open;
    }

    private long open(long[] sets, int word) {
        long all = -1;
        for (int k = word; k < word + states; k++) {
            all &= sets[k];
        }
        return all;
    }

    /** The intersection of two state sets where there is one, and their union elsewhere. */
    void fitch(long[] first, long[] second, long[] out) {
        if (states == 4) {
            fitchNucleotides(first, second, out);
            return;
        }
        for (int i = 0; i < count; i++) {
            long apart = apart(first, second, starts[i]);
            for (int k = starts[i]; k < starts[i] + states; k++) {
                out[k] = (first[k] & second[k]) | (apart & (first[k] | second[k]));
            }
        }
    }

    private void fitchNucleotides(long[] first, long[] second, long[] out) {
        for (int i = 0; i < count; i++) {
            int k = starts[i];
            long a = first[k] & second[k];
            long c = first[k + 1] & second[k + 1];
            long g = first[k + 2] & second[k + 2];
            long t = first[k + 3] & second[k + 3];
            long apart = ~(a | c | g | t);
            a |= apart & (first[k] | second[k]);
            c |= apart & (first[k + 1] | second[k + 1]);
            g |= apart & (first[k + 2] | second[k + 2]);
            t |= apart & (first[k + 3] | second[k + 3]);
            out[k] = a;
            out[k + 1] = c;
            out[k + 2] = g;
            out[k + 3] = t;
        }
    }

    int changes(long[] first, long[] second) {
        int changes = 0;
        for (int i = 0; i < count; i++) {
            int k = starts[i];
            changes += Long.bitCount(
                    states > 4
                            ? apart(first, second, k)
                            : ~((first[k] & second[k])
                                    | (first[k + 1] & second[k + 1])
                                    | (first[k + 2] & second[k + 2])
                                    | (first[k + 3] & second[k + 3])));
        }
        return changes;
    }

    private long apart(long[] first, long[] second, int word) {
        long shared = 0;
        for (int k = word; k < word + states; k++) {
            shared |= first[k] & second[k];
        }
        return ~shared;
    }
}
