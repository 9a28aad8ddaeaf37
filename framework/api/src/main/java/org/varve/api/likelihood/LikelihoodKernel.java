package org.varve.api.likelihood;

import java.util.function.DoubleSupplier;
import org.varve.phylo.Topology;

/**
 * The likelihood of one partition. It owns its buffers and serves one thread at a time. A result depends on the
 * arguments alone, never on earlier calls.
 */
public interface LikelihoodKernel extends AutoCloseable {
    /** The log likelihood of branch lengths in substitutions per site, indexed by the node below the branch. */
    double logLikelihood(Topology topology, double[] lengths, SiteProcess process);

    /**
     * The same, but the kernel may wait for other partitions' requests until the result is first read. Until then, it is given no
     * other call, and the lengths stay as they are.
     */
    default DoubleSupplier request(Topology topology, double[] lengths, SiteProcess process) {
        double value = logLikelihood(topology, lengths, process);
        return () -> value;
    }

    /** The log likelihood, and writes its derivative by each branch length to {@code gradient}. */
    double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient);

    /** The same for each pattern and component. A backend that takes {@link ProcessKind#MIXTURE} must offer it. */
    default PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        throw new UnsupportedOperationException("This backend gives no likelihoods of single patterns.");
    }

    /** Whether {@link #drawSubstitutions} serves this process. */
    default boolean drawsSubstitutions(SiteProcess process) {
        return false;
    }

    /** Draws a history of every site from its distribution given the sequences. One seed gives one history. */
    default SubstitutionCounts drawSubstitutions(Topology topology, double[] lengths, SiteProcess process, long seed) {
        throw new UnsupportedOperationException("This backend draws no substitutions.");
    }

    @Override
    void close();
}
