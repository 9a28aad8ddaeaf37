package org.varve.inference.moves;

import java.util.random.RandomGenerator;

/** Student's t with six degrees of freedom. A chain sticks wherever an independent proposal is far too light. */
final class HeavyTails {
    private static final int HALF_DEGREES = 3;

    private HeavyTails() {}

    /** The factor by which standard normal scores become one draw. */
    static double scale(RandomGenerator random) {
        double gamma = 0;
        for (int k = 0; k < HALF_DEGREES; k++) {
            gamma += random.nextExponential();
        }
        return Math.sqrt(HALF_DEGREES / gamma);
    }

    /** But for a constant, at scores whose squares have this sum. */
    static double logDensity(double squares, int dimensions) {
        return -(HALF_DEGREES + dimensions / 2.0) * Math.log1p(squares / (2 * HALF_DEGREES));
    }
}
