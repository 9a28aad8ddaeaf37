package org.varve.phylo;

import java.util.List;

/**
 * One column of morphology. A cell's code is its state, or {@link #MOST_STATES} plus the index of its set of states, or
 * the alphabet's code for a missing cell.
 *
 * @param ordered whether it changes only between neighbouring states, which is never said of two
 * @param sets the sets of several states that its cells have, one bit for each state
 */
public record DiscreteCharacter(int states, boolean ordered, List<Integer> sets) {
    public static final int MOST_STATES = 32;
    public static final int MOST_SETS = Byte.MAX_VALUE - MOST_STATES;

    public DiscreteCharacter {
        ordered = ordered && states > 2;
    }

    /** Every state, one bit each. */
    public int all() {
        return -1 >>> (MOST_STATES - states);
    }

    /** The states that a code allows. */
    public int stateSet(int code) {
        return code < MOST_STATES
                ? 1 << code
                : code == Alphabet.STANDARD.missing() ? all() : sets.get(code - MOST_STATES);
    }

    /** The code for one state, for all of them, or for one of {@link #sets}. */
    public byte codeOf(int stateSet) {
        if (stateSet == all()) {
            return Alphabet.STANDARD.missing();
        }
        return (byte)
                (Integer.bitCount(stateSet) == 1
                        ? Integer.numberOfTrailingZeros(stateSet)
                        : MOST_STATES + sets.indexOf(stateSet));
    }
}
