package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;

/**
 * A proposal, which edits a state through its methods. The engine draws the step δ from a symmetric density, so for a
 * flow, in which -δ undoes δ, the ratio is the Jacobian alone. docs/methods.md derives each move's.
 */
public interface Move {
    /** The log ratio of a proposal that cannot be accepted. */
    double REJECT = Double.NEGATIVE_INFINITY;

    /** The result of a move that does not apply here, and counts as no try. */
    double SKIP = Double.NaN;

    /** Returns the log of the Hastings ratio times the Jacobian, in ages, log lengths and coordinates. */
    double apply(ChainState state, double step, RandomGenerator random);

    /** Called before each run of tries. A move may remember things within one, and nothing beyond it. */
    default void begin(ChainState state, RandomGenerator random) {}

    /** Whether it acts at the stop of a tour, if the chain is on one. */
    default boolean followsTour() {
        return false;
    }

    /** A move that changes the same variables by as little as its step says, and so shows which those are. */
    default Move gentle() {
        return this;
    }

    /** A move that adds to another, and is scheduled as that one is. */
    interface Around extends Move {
        Move move();

        @Override
        default void begin(ChainState state, RandomGenerator random) {
            move().begin(state, random);
        }

        @Override
        default boolean followsTour() {
            return move().followsTour();
        }
    }

    /** A move at the stop of a tour, or else at a random node. The way back must be a move at the same node. */
    interface AtStop extends Move {
        double apply(ChainState state, double step, RandomGenerator random, int node);

        @Override
        default double apply(ChainState state, double step, RandomGenerator random) {
            return apply(state, step, random, state.stop >= 0 ? state.stop : random.nextInt(state.tree.nodes()));
        }

        @Override
        default boolean followsTour() {
            return true;
        }
    }

    /** A move at one node. */
    interface Local {
        double apply(ChainState state, int node, double step);

        default Move at(int node) {
            return (state, step, random) -> apply(state, node, step);
        }

        /** Each try takes the stop of a tour, or else the next node in depth-first order. */
        default Move sweeping() {
            Local local = this;
            return new Move() {
                private int place;

                @Override
                public void begin(ChainState state, RandomGenerator random) {
                    place = random.nextInt(state.tree.nodes());
                }

                @Override
                public double apply(ChainState state, double step, RandomGenerator random) {
                    place = (place == 0 ? state.tree.nodes() : place) - 1;
                    return local.apply(state, state.stop >= 0 ? state.stop : state.tree.order[place], step);
                }

                @Override
                public boolean followsTour() {
                    return true;
                }
            };
        }
    }
}
