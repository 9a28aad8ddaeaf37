package org.varve.inference.state;

import java.util.random.RandomGenerator;
import org.varve.api.InputException;

/** The rule of acceptance, and the checks that every chain makes of itself. */
public final class Metropolis {
    private static final double TOLERANCE = 1e-7;

    private Metropolis() {}

    public static boolean accepts(double logRatio, RandomGenerator random) {
        return logRatio >= 0 || (logRatio > -40 && random.nextDouble() < Math.exp(logRatio));
    }

    /** Fails the job if a running term is not what it is from scratch. */
    public static void requireSame(String what, double running, double fresh, String after) {
        if (!(Math.abs(running - fresh) <= 1e-4 + TOLERANCE * Math.abs(fresh))) {
            throw new IllegalStateException("The chain failed its own audit: after " + after + ", the " + what + " was "
                    + running + ", but from scratch it is " + fresh + ". This is a fault in Varve or in a plug-in.");
        }
    }

    /** Refuses to go on from a snapshot whose term the installed bundles do not give again. */
    public static void requireReproduced(String what, double saved, double now) {
        if (saved != now && !(Math.abs(saved - now) <= 1e-6 + 1e-9 * Math.abs(saved))) {
            throw new InputException(
                    "The installed bundles give another " + what + " than the run had (" + now + ", not " + saved
                            + ", as a log).",
                    "That is another posterior. Restore the bundles that run.json lists, or start a new run.");
        }
    }
}
