package org.varve.api.sampling;

import java.util.Map;

/** What all Markov chains do. */
public interface Walk<D> extends AutoCloseable {
    /** Runs iterations. While it tunes itself, the chain's states are no sample of its target. */
    void advance(int iterations, boolean tuning);

    D draw();

    Snapshot snapshot();

    /** The share of proposals accepted since tuning ended, by kind of move. */
    Map<String, Double> acceptance();

    @Override
    void close();
}
