package org.varve.likelihood.beagle;

import java.util.stream.IntStream;
import org.varve.phylo.SitePatterns;

/**
 * The counts with which an instance is made. On a GPU, BEAGLE reserves partials only for the tips that are not declared
 * compact, so that count must be exact.
 *
 * @param partials for the other tips, and all other nodes
 * @param compact the tips that are stored as states
 * @param logScalers whether a step writes its scaler as logarithms, as a sum of scalers always is
 */
record Buffers(int partials, int compact, int matrices, int scalers, boolean logScalers) {
    /** The taxa are followed by one more tip, without data, and then by so many other partials. */
    static Buffers of(SitePatterns patterns, int forks, int matrices, boolean logScalers) {
        int all = patterns.taxa() + 1 + forks;
        int compact = 1
                + (int) IntStream.range(0, patterns.taxa())
                        .filter(tip -> isCompact(patterns, tip))
                        .count();
        return new Buffers(all - compact, compact, matrices, all, logScalers);
    }

    /** A tip without partial ambiguity is stored as states, which is faster. */
    static boolean isCompact(SitePatterns patterns, int tip) {
        return IntStream.range(0, patterns.count())
                .map(pattern -> Integer.bitCount(patterns.alphabet().stateSet(patterns.code(pattern, tip))))
                .allMatch(states -> states == 1 || states == patterns.alphabet().states());
    }
}
