package org.varve.formats;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import jebl.evolution.sequences.SequenceType;
import jebl.evolution.sequences.State;
import org.varve.api.InputException;
import org.varve.phylo.Alphabet;
import org.varve.text.Spelling;

/** The IUPAC symbols of an alphabet, from jebl's tables. */
final class StateCodes {
    private static final StateCodes DNA = new StateCodes(Alphabet.DNA, SequenceType.NUCLEOTIDE, "?-X");
    // A stop and the two rare amino acids have no place in the models.
    private static final StateCodes PROTEIN = new StateCodes(Alphabet.PROTEIN, SequenceType.AMINO_ACID, "?-*UO");

    private final Alphabet alphabet;
    private final byte[] codes = new byte[128];

    private StateCodes(Alphabet alphabet, SequenceType type, String unknown) {
        this.alphabet = alphabet;
        Arrays.fill(codes, (byte) -1);
        for (State state : type.getStates()) {
            int stateSet = 0;
            for (State member : state.getCanonicalStates()) {
                int index = alphabet.letters().indexOf(member.getCode());
                stateSet |= index < 0 ? 0 : 1 << index;
            }
            codes[state.getCode().charAt(0)] = (byte) alphabet.codeOf(stateSet);
        }
        unknown.chars().forEach(symbol -> codes[symbol] = alphabet.missing());
        if (alphabet == Alphabet.DNA) {
            codes['U'] = codes['T'];
        }
    }

    static StateCodes of(Alphabet alphabet) {
        return alphabet == Alphabet.DNA ? DNA : PROTEIN;
    }

    /** The code of a symbol in either case, or -1. */
    byte code(char symbol) {
        return symbol < codes.length ? codes[Character.toUpperCase(symbol)] : -1;
    }

    /** The one symbol that stands for any of these states. Most sets of amino acids have none. */
    Optional<Character> symbolFor(String members) {
        if (members.isEmpty() || members.chars().anyMatch(symbol -> code((char) symbol) < 0)) {
            throw new InputException(
                    "No IUPAC code stands for the states " + Spelling.quote(members) + ".",
                    "Write '?' in their place.");
        }
        int union = members.chars()
                .map(symbol -> alphabet.stateSet(code((char) symbol)))
                .reduce(0, (a, b) -> a | b);
        return IntStream.rangeClosed('A', 'Z')
                .filter(symbol -> codes[symbol] >= 0 && alphabet.stateSet(codes[symbol]) == union)
                .mapToObj(symbol -> (char) symbol)
                .findFirst();
    }
}
