package org.varve.inference.moves;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;

/** Small tries of a move, which show what it changes. */
public final class Probes {
    private static final double STEP = 0.01;

    private Probes() {}

    /** Reads the state after each try, which is then taken back. */
    public static void of(Move move, ChainState state, int tries, Runnable read) {
        RandomGenerator random = new SplittableRandom(0);
        for (int probe = 0; probe < tries; probe++) {
            state.changes.clear();
            move.gentle().apply(state, STEP, random);
            read.run();
            state.journal.rollBack(0);
        }
    }
}
