package org.varve.api.sampling;

import java.util.Map;

/** One Markov chain. Its states depend on its seed and on its count of iterations, not on how calls divide them. */
public interface Chain extends AutoCloseable {
    /** Runs iterations. While it tunes itself, the chain's states are no sample of its target. */
    void advance(int iterations, boolean tuning);

    Draw draw();

    /** The exact log likelihood of the current state, for a model whose chain runs on an approximation. */
    double exactLogLikelihood();

    Snapshot snapshot();

    /** Takes over the state in the snapshot of another chain on the same taxa and parameters. */
    void moveTo(Snapshot other);

    /** The share of proposals accepted since tuning ended, by kind of move. */
    Map<String, Double> acceptance();

    @Override
    void close();
}
