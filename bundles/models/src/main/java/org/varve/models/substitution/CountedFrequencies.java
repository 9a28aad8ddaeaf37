package org.varve.models.substitution;

import java.util.Arrays;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** State frequencies counted in an alignment. */
final class CountedFrequencies {
    /** A state that never occurs keeps this frequency, since the rate matrix divides by it. */
    private static final double RAREST = 1e-6;

    private static final int ROUNDS = 100;

    private CountedFrequencies() {}

    /** IQ-TREE writes 0 for a state that never occurs. Any other 0 stays, and is refused. */
    static double[] withoutZeros(double[] given, SitePatterns patterns) {
        double[] counted = of(patterns);
        double[] raised = given.clone();
        Arrays.setAll(
                raised,
                state -> given[state] == 0 && state < counted.length && counted[state] <= RAREST
                        ? RAREST
                        : given[state]);
        return raised;
    }

    /** An ambiguous character is shared among its states by their frequencies, as in PAML and IQ-TREE. */
    static double[] of(SitePatterns patterns) {
        Alphabet alphabet = patterns.alphabet();
        double[] counts = new double[alphabet.codes()];
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            for (int taxon = 0; taxon < patterns.taxa(); taxon++) {
                counts[patterns.code(pattern, taxon)] += patterns.weight(pattern);
            }
        }
        counts[alphabet.missing()] = 0;
        double[] frequencies = new double[alphabet.states()];
        Arrays.fill(frequencies, 1.0 / frequencies.length);
        double total = Arrays.stream(counts).sum();
        for (int round = 0; round < ROUNDS && total > 0; round++) {
            double[] shares = new double[frequencies.length];
            for (int code = 0; code < counts.length; code++) {
                int set = alphabet.stateSet(code);
                double allowed = 0;
                for (int state = 0; state < shares.length; state++) {
                    allowed += (set >> state & 1) * frequencies[state];
                }
                for (int state = 0; state < shares.length && counts[code] > 0; state++) {
                    shares[state] += (set >> state & 1) * counts[code] * frequencies[state] / allowed;
                }
            }
            Arrays.setAll(frequencies, state -> Math.max(RAREST, shares[state] / total));
        }
        return frequencies;
    }
}
