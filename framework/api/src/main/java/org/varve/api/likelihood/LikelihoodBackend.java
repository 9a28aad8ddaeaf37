package org.varve.api.likelihood;

import java.util.List;
import java.util.Optional;
import org.varve.api.Provider;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** A way to compute likelihoods. */
public interface LikelihoodBackend extends Provider {
    /** Why this backend cannot take a problem on this machine, and what would mend that; empty if it can. */
    Optional<String> obstacle(Alphabet alphabet, int categories);

    /** Whether its kernels can compute such a process. They are given no other. */
    default boolean takes(ProcessKind kind) {
        return kind == ProcessKind.PLAIN;
    }

    /** {@code auto} takes the backend with the highest rank. It must follow a fixed rule, never a timing. */
    int rank(Alphabet alphabet, int categories);

    /** The devices that it can use here, by their numbers from 0. It is empty if there is no choice. */
    default List<String> resources() {
        return List.of();
    }

    /** This backend on one of its {@link #resources}, as in {@code --backend beagle:1}. */
    default LikelihoodBackend on(int resource) {
        return this;
    }

    /**
     * This backend for the kernels of one chain's partitions, which are all opened before any is used. They may then share a
     * device's buffers, and answer their {@link LikelihoodKernel#request}s together.
     */
    default LikelihoodBackend batched() {
        return this;
    }

    /** A kernel for processes with so many components. */
    LikelihoodKernel open(SitePatterns patterns, int categories);

    /** Whether {@link #openRestricted} gives kernels for sequences. */
    default boolean restricts() {
        return false;
    }

    /**
     * A kernel for a mixture that is cut down. Each component's likelihood of each pattern is multiplied by a factor, and where that is 0
     * it is not computed. It is empty if this backend has none.
     *
     * @param factors by component and then by pattern; the arrays are taken over
     */
    default Optional<LikelihoodKernel> openRestricted(SitePatterns patterns, double[][] factors) {
        return Optional.empty();
    }

    /** Whether {@link #openPartials} keeps partials. {@code auto} prefers such a backend where topologies are sampled. */
    default boolean keepsPartials() {
        return false;
    }

    /** A kernel with so many buffers. By default it evaluates the whole tree each time, which is right but slow. */
    default PartialsKernel openPartials(SitePatterns patterns, int categories, int buffers) {
        return new DeferredPartials(open(patterns, categories), patterns.taxa());
    }
}
