package org.varve.api.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.likelihood.BranchHessian;

/** What the sequences contribute to a posterior. */
public sealed interface SequenceData {
    default List<Partition> partitions() {
        return List.of();
    }

    /** The shares of a clock's substitutions that its partitions have, in their order; empty unless the clock has several. */
    default Optional<ModelParameter> sharesOf(int clock) {
        return Optional.ofNullable(
                this instanceof Alignments alignments ? alignments.shares().get(clock) : null);
    }

    /** The indices of a clock's partitions, rising. */
    default int[] partitionsOf(int clock) {
        return IntStream.range(0, partitions().size())
                .filter(index -> partitions().get(index).clock() == clock)
                .toArray();
    }

    /** A partition's place among those of its clock. */
    default int placeOnClock(int partition) {
        return Arrays.binarySearch(partitionsOf(partitions().get(partition).clock()), partition);
    }

    /** Each partition's share of the sites on its clock. */
    default double[] siteShares() {
        Map<Integer, Long> totals = partitions().stream()
                .collect(Collectors.groupingBy(
                        Partition::clock,
                        Collectors.summingLong(one -> one.patterns().sites())));
        return partitions().stream()
                .mapToDouble(one -> (double) one.patterns().sites() / requireNonNull(totals.get(one.clock())))
                .toArray();
    }

    /** The clocks' shares, and then each partition's parameters. A linked one stands with the first partition that has it. */
    default List<ModelParameter> parameters() {
        return Stream.concat(
                        partitions().stream()
                                .map(Partition::clock)
                                .distinct()
                                .flatMap(clock -> sharesOf(clock).stream()),
                        partitions().stream().flatMap(partition -> partition.model().parameters().stream()))
                .distinct()
                .toList();
    }

    /** The same data on fewer taxa, which must include all that have any. */
    default SequenceData on(BitSet taxa) {
        return this instanceof Alignments all
                ? new Alignments(
                        all.partitions().stream()
                                .map(partition -> partition.on(taxa))
                                .toList(),
                        all.shares(),
                        all.use())
                : this;
    }

    /** No sequences. */
    record None() implements SequenceData {}

    /**
     * Alignments.
     *
     * @param shares by the index of each clock that has several partitions, their shares of its substitutions; a
     *     partition's relative rate is its share of those over its share of the sites
     */
    record Alignments(List<Partition> partitions, Map<Integer, ModelParameter> shares, Use use)
            implements SequenceData {}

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
