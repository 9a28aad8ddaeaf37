package org.varve.inference.likelihood;

import org.varve.inference.state.ChainState;

/** A way to follow the log likelihood along a chain: a surrogate, or kept partials. */
public interface Likelihood extends AutoCloseable {
    /** The rise from the last accepted state, given the state's changes since. */
    double rise(ChainState state, Reach reach);

    /** The move whose rise was asked last is accepted. */
    default void accept() {}

    double value(ChainState state);

    /** Computes it from scratch. */
    void refresh(ChainState state);

    /** Whether a move that the prior all but forbids should be refused before this is computed. */
    boolean isCostly();

    @Override
    default void close() {}
}
