package org.varve.api.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.BranchHessian;

/** What the sequences contribute to a posterior. */
public sealed interface SequenceData {
    default List<Partition> partitions() {
        return List.of();
    }

    /** The partitions' shares, if they have any, and then each partition's own parameters. */
    default List<ModelParameter> parameters() {
        return Stream.concat(
                        Stream.ofNullable(this instanceof Alignments alignments ? alignments.shares() : null),
                        partitions().stream().flatMap(partition -> partition.model().parameters().stream()))
                .toList();
    }

    /** No sequences. */
    record None() implements SequenceData {}

    /**
     * Alignments.
     *
     * @param shares each partition's share of the substitutions, when several have one clock; its relative rate is
     *     that over its share of the sites
     */
    record Alignments(List<Partition> partitions, @Nullable ModelParameter shares, Use use) implements SequenceData {}

    /** Another program's approximations, one per clock, for sequences with this many states. */
    record Hessians(List<BranchHessian> loci, int states, Transform transform) implements SequenceData {}

    /** The scale of branch lengths on which Hessians are expanded (dos Reis and Yang 2011). */
    enum Transform {
        NONE,
        SQUARE_ROOT,
        LOGARITHM,
        ARCSINE
    }

    /** How alignments enter the posterior. */
    enum Use {
        EXACT,
        /** Through the quadratic approximation that the sampler fits. */
        APPROXIMATE,
        /** Not at all: the prior is sampled. */
        IGNORED
    }
}
