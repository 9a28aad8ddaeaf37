package org.varve.domain.samples;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Tells by their records' fingerprints whether two chains are one: a file's copy, a run with the same seed, or a part of it. */
final class Copies {
    /** Two chains do not make so many equal moves by chance. */
    private static final int CONCLUSIVE = 10;

    /** How alike two chains are. */
    enum Verdict {
        DISTINCT,
        /** Equal, but with so few moves that independent chains might be. */
        EQUAL,
        COPY
    }

    private final long[] draws;
    private final LongHashSet distinct;
    private final long moves;

    Copies(long[] draws) {
        this.draws = draws;
        distinct = LongHashSet.from(draws);
        moves = IntStream.range(1, draws.length)
                .filter(i -> draws[i] != draws[i - 1])
                .count();
    }

    /** A chain of continuous values seldom returns to a draw, so another chain seldom meets one of its draws. */
    private boolean isContinuous() {
        return distinct.size() >= 0.9 * moves;
    }

    /** What a chain that is no longer than this one is. */
    Verdict of(Copies shorter) {
        int length = shorter.draws.length;
        if (Arrays.equals(draws, 0, length, shorter.draws, 0, length)) {
            return shorter.moves >= CONCLUSIVE
                    ? Verdict.COPY
                    : length == draws.length && length > 1 ? Verdict.EQUAL : Verdict.DISTINCT;
        }
        if (!isContinuous() || !shorter.isContinuous()) {
            return Verdict.DISTINCT;
        }
        long shared = Arrays.stream(shorter.distinct.toArray())
                .filter(distinct::contains)
                .count();
        return shared >= 2 * CONCLUSIVE && 2 * shared >= shorter.distinct.size() ? Verdict.COPY : Verdict.DISTINCT;
    }
}
