package org.varve.inference.likelihood;

import java.util.Arrays;
import org.varve.api.model.SequenceData;
import org.varve.inference.state.ParameterSpace;

/** The rates of partitions that share a clock. Their mean over sites is 1. */
public final class RelativeRates {
    /** The index of the parameter that holds the shares, or -1. */
    final int parameter;

    final double[] siteShares;

    private final int firstValue;

    public RelativeRates(SequenceData sequences, ParameterSpace space) {
        parameter = sequences instanceof SequenceData.Alignments data && data.shares() != null
                ? space.indexOf(data.shares())
                : -1;
        firstValue = parameter < 0 ? -1 : space.firstValue(parameter);
        double[] sites = sequences.partitions().stream()
                .mapToDouble(partition -> (double) partition.patterns().sites())
                .toArray();
        double total = Arrays.stream(sites).sum();
        siteShares = Arrays.stream(sites).map(count -> count / total).toArray();
    }

    public double of(int partition, double[] values) {
        return parameter < 0 ? 1 : values[firstValue + partition] / siteShares[partition];
    }
}
