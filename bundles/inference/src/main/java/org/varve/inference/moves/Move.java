package org.varve.inference.moves;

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

    /** Edits the state through its journal. Returns the log Jacobian, or minus infinity for an impossible state. */
    double apply(ChainState state, double step);
}
