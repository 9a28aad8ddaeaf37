package org.varve.phylo;

import java.util.stream.IntStream;

/** The states of a sequence. A character is stored as a code, which stands for a set of states. */
public enum Alphabet {
    /** The code is the set itself: A = 1, C = 2, G = 4, T = 8. */
    DNA("ACGT", IntStream.range(0, 16).toArray()),
    /** Codes 0 to 19 are the amino acids; then come B, Z, J and X. */
    PROTEIN(
            "ARNDCQEGHILKMFPSTWYV",
            IntStream.concat(
                            IntStream.range(0, 20).map(state -> 1 << state),
                            IntStream.of(0b11 << 2, 0b11 << 5, 0b11 << 9, (1 << 20) - 1))
                    .toArray()),

    /**
     * Morphology. Codes 0 to 31 are states. What any other stands for, and how many states a column has, is for its
     * {@link DiscreteCharacter} to say.
     */
    STANDARD(
            "0123456789ABCDEFGHIJKLMNOPQRSTUV",
            IntStream.rangeClosed(0, Byte.MAX_VALUE)
                    .map(code -> code < DiscreteCharacter.MOST_STATES ? 1 << code : -1)
                    .toArray());

    private final String letters;

    @SuppressWarnings("ImmutableEnumChecker") // private, and never written
    private final int[] stateSets;

    Alphabet(String letters, int[] stateSets) {
        this.letters = letters;
        this.stateSets = stateSets;
    }

    public int states() {
        return letters.length();
    }

    /** One letter per state, in the order that all matrices and frequencies use. */
    public String letters() {
        return letters;
    }

    public int codes() {
        return stateSets.length;
    }

    /** The code for a gap or an unknown state. */
    public byte missing() {
        return (byte) (stateSets.length - 1);
    }

    /** The states that a code allows, one bit each. */
    public int stateSet(int code) {
        return stateSets[code];
    }

    /** The code for a set of states, or -1 if it has none. */
    public int codeOf(int stateSet) {
        for (int code = 0; code < stateSets.length; code++) {
            if (stateSets[code] == stateSet) {
                return code;
            }
        }
        return -1;
    }

    public String label() {
        return this == DNA ? "DNA" : this == PROTEIN ? "protein" : "morphology";
    }
}
