package org.varve.inference.likelihood;

import java.util.stream.IntStream;
import org.varve.api.model.SequenceData;
import org.varve.inference.state.ParameterSpace;

/** The rates of partitions that share a clock. Their mean over the clock's sites is 1. */
public final class RelativeRates {
    /** Each partition's share of the sites on its clock. */
    final double[] siteShares;

    /** The index of each partition's share of the substitutions among the values; -1 if it is alone on its clock. */
    private final int[] shareValues;

    public RelativeRates(SequenceData sequences, ParameterSpace space) {
        siteShares = sequences.siteShares();
        shareValues = IntStream.range(0, siteShares.length)
                .map(partition -> sequences
                        .sharesOf(sequences.partitions().get(partition).clock())
                        .map(shares -> space.firstValue(space.indexOf(shares)) + sequences.placeOnClock(partition))
                        .orElse(-1))
                .toArray();
    }

    public double of(int partition, double[] values) {
        return shareValues[partition] < 0 ? 1 : values[shareValues[partition]] / siteShares[partition];
    }
}
