package org.varve.api.sampling;

import java.util.List;
import java.util.Map;

/** One Markov chain. Its states depend on its seed and on its count of iterations, not on how calls divide them. */
public interface Chain extends AutoCloseable {
    /** Runs iterations. While it tunes itself, the chain's states are no sample of its target. */
    void advance(int iterations, boolean tuning);

    /** A clade or a split, with its autocorrelation time in iterations, or 0 if nothing waits for it. */
    record Pace(List<String> taxa, double time) {}

    /**
     * Autocorrelation times in iterations.
     *
     * @param clades the common ones, where the topology changes
     * @param ofTopology the longest among all that a run asks of the topology
     * @param ages by node, where the nodes are fixed, and otherwise empty
     * @param columns those of the trace's other columns, by name
     */
    record Paces(List<Pace> clades, double ofTopology, double[] ages, Map<String, Double> columns) {}

    /**
     * Says how a run has mixed since tuning ended, or before that in its last stage. The chain may spend more on what is slow from here on.
     * Calls must grow ever rarer, and depend on the draws alone.
     */
    default void attendTo(Paces paces) {}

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
