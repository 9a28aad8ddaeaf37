package org.varve.evidence;

import java.util.stream.IntStream;

/** The powers with which a path starts. */
final class Powers {
    private Powers() {}

    /** Evenly spaced quantiles of Beta(shape, 1), from 0 to 1. A small shape crowds them near the prior (Xie et al. 2011). */
    static double[] beta(int steps, double shape) {
        return IntStream.rangeClosed(0, steps)
                .mapToDouble(k -> Math.pow((double) k / steps, 1 / shape))
                .toArray();
    }
}
