package org.varve.inference.trees;

import java.util.random.RandomGenerator;

/**
 * One kind of move in an iteration.
 *
 * @param sees the one partition whose likelihood it changes, or {@link #ALL} or {@link #NONE}
 * @param times how often it is tried on average, or {@link #SWEEP} for once at each node
 */
record Turn(String name, Move move, int sees, double times) {
    static final int ALL = -1;
    static final int NONE = -2;
    static final double SWEEP = -1;

    /** The log ratio of a proposal that cannot be accepted. */
    static final double REJECT = Double.NEGATIVE_INFINITY;

    /** The result of a move that does not apply at its node, and counts as no try. */
    static final double SKIP = Double.NaN;

    /** What a move is given. The state is a copy of {@code before}, and is the move's to change. */
    static final class Proposal {
        TreeState before;
        TreeState state;
        RandomGenerator random;

        /** The sweep's node, or else one at random. */
        int node;

        double step;

        /** What the move chose at its last try in this turn, if it wants to know; otherwise -1. */
        int remembered = -1;

        /** The likelihood's power, by which guidance is softened. */
        double power;

        Proposal(TreeState before, TreeState state, RandomGenerator random) {
            this.before = before;
            this.state = state;
            this.random = random;
        }
    }

    /** Changes a proposal's state, and returns the log of the Hastings ratio times the Jacobian. */
    interface Move {
        double apply(Proposal proposal);
    }
}
