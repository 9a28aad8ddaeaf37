package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;

/**
 * A flow on the chain's state: a step of -δ undoes a step of δ. The engine draws δ from a symmetric density, so the
 * proposal ratio is the Jacobian alone.
 */
public interface Move {
    /** The kind of move, by which acceptance is reported. */
    String name();

    Footprint footprint();

    /** The one partition whose likelihood the move changes, where its footprint would suggest more; otherwise -1. */
    default int partition() {
        return -1;
    }

    /** The step to take, given a symmetric draw of the size that the engine has tuned. It must be symmetric too. */
    default double step(double tuned, RandomGenerator random) {
        return tuned;
    }

    /** Edits the state through its journal. Returns the log Jacobian, or minus infinity for an impossible state. */
    double apply(ChainState state, double step);
}
