package org.varve.api.likelihood;

import java.util.function.DoubleSupplier;

/**
 * The likelihood of one partition in single steps of pruning, for samplers that change one part of a tree at a time. A
 * numbered buffer holds a subtree's partial likelihoods at the far end of its branch. It serves one thread.
 */
public interface PartialsKernel extends AutoCloseable {
    /** In place of a buffer: no subtree. */
    int NONE = -1;

    /** Fills a buffer from one taxon, across a branch. */
    void tip(int target, int taxon, double length, SiteProcess process);

    /** Fills a buffer from one or two others that meet at a node, across the node's third branch. */
    void join(int target, int first, int second, double length, SiteProcess process);

    /** The log likelihood of the tree in which two or three subtrees meet. Together they hold each taxon once. */
    double logLikelihood(int first, int second, int third, SiteProcess process);

    /** The same, as a {@link LikelihoodKernel#request}. */
    default DoubleSupplier request(int first, int second, int third, SiteProcess process) {
        double value = logLikelihood(first, second, third, process);
        return () -> value;
    }

    @Override
    void close();
}
