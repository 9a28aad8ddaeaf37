package org.varve.likelihood.beagle;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.phylo.SitePatterns;

/**
 * What each partition of an instance has. The taxa are followed by one more tip, without data, and then by the forks.
 *
 * @param forks the partials that steps write
 * @param logScalers whether a step writes its scaler as logarithms, as a sum of scalers always is
 */
record Buffers(int taxa, int states, int categories, int forks, int matrices, boolean logScalers) {
    /** The OpenCL plug-in reads whole blocks of so many patterns at the root, even past its buffer's end. */
    private static final int PATTERN_BLOCK = 32;

    /** With more, BEAGLE's GPU code ends the process. A CPU is held to the same, so that tests without a GPU take the same path. */
    static final int MOST_CATEGORIES = 8;

    Buffers {
        if (categories > MOST_CATEGORIES) {
            throw new IllegalArgumentException("BEAGLE is given at most " + MOST_CATEGORIES + " categories at a time.");
        }
        // A GPU's table of work is sized by the forks, and must also hold the blocks of a root.
        forks = Math.max(forks, 4);
    }

    int noData() {
        return taxa;
    }

    int firstFork() {
        return taxa + 1;
    }

    int all() {
        return firstFork() + forks;
    }

    /** The partials of a topology's node. */
    int partialsOf(int node) {
        return node < taxa ? node : node + 1;
    }

    Buffers atLeast(int otherCategories, int otherForks) {
        return new Buffers(
                taxa, states, Math.max(categories, otherCategories), Math.max(forks, otherForks), matrices, logScalers);
    }

    /** The patterns with those that fill their last block, which have no data and no weight. */
    static int padded(SitePatterns patterns) {
        return (patterns.count() + PATTERN_BLOCK - 1) / PATTERN_BLOCK * PATTERN_BLOCK;
    }

    /**
     * The tips that are stored as states, which is faster: those without partial ambiguity. On a GPU, BEAGLE reserves partials
     * only for the other tips, so their count must be exact.
     */
    BitSet compactTips(List<SitePatterns> partitions) {
        BitSet compact = new BitSet();
        IntStream.range(0, taxa)
                .filter(tip -> partitions.stream().allMatch(patterns -> isCompact(patterns, tip)))
                .forEach(compact::set);
        compact.set(noData());
        return compact;
    }

    private boolean isCompact(SitePatterns patterns, int tip) {
        return IntStream.range(0, patterns.count())
                .map(pattern -> Integer.bitCount(patterns.alphabet().stateSet(patterns.code(pattern, tip))))
                .allMatch(count -> count == 1 || count == states);
    }
}
