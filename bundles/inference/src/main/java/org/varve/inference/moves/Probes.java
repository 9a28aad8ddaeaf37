package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.varve.api.model.ModelParameter;
import org.varve.inference.state.ChainState;

/** Small tries of a move, which show what it changes. */
public final class Probes {
    private static final double STEP = 0.01;

    private Probes() {}

    /** Those among some parameters that a move changes. */
    public static List<ModelParameter> moved(List<ModelParameter> among, Move move, ChainState state) {
        List<ModelParameter> moved = new ArrayList<>();
        of(
                move,
                state,
                1,
                () -> among.stream()
                        .filter(parameter -> state.changes.parameters.contains(state.space.indexOf(parameter)))
                        .forEach(moved::add));
        return moved;
    }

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
