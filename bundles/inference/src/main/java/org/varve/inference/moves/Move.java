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

    /** A move at one node. */
    interface Local {
        double apply(ChainState state, int node, double step);

        default Move at(int node) {
            return (state, step, random) -> apply(state, node, step);
        }

        /** Each try takes the next node in depth-first order, where the partials of the last are still ready. */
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
                    return local.apply(state, state.tree.order[place], step);
                }
            };
        }
    }
}
