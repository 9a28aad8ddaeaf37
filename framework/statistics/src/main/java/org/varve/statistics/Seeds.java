package org.varve.statistics;

import java.util.SplittableRandom;

/** Derives every random stream from a run's seed, so that no generator's state needs saving. */
public final class Seeds {
    private Seeds() {}

    /** The stream for one purpose and one place within it, such as a chain and an iteration. */
    public static SplittableRandom stream(long seed, String purpose, long... place) {
        long key = mix(mix(seed) + purpose.hashCode());
        for (long index : place) {
            key = mix(key + index);
        }
        return new SplittableRandom(key).split();
    }

    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }

    /** A seed for a user who gave none. */
    public static long fresh() {
        return new SplittableRandom().nextInt(1, 1_000_000_000);
    }
}
