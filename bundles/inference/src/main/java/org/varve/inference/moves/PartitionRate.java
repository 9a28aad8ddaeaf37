package org.varve.inference.moves;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;

/**
 * Raises one partition's rate and no other's. Its share of the substitutions rises, which would lower every other
 * relative rate by one factor; the lengths and the mean rate take that factor up. So only this partition needs
 * evaluating. The lengths' shift depends on the shares alone, so the Jacobian is 1.
 *
 * @param shares raises the partition's share, with any of its parameters that follow
 * @param lengths raises every length, and the mean rate
 * @param share the index of the partition's share among the values
 */
record PartitionRate(String name, int partition, Shift shares, Shift lengths, int share, Footprint footprint)
        implements Move {
    PartitionRate(String name, int partition, Shift shares, Shift lengths, int share) {
        this(
                name,
                partition,
                shares,
                lengths,
                share,
                new Footprint(
                        Footprint.NONE,
                        IntStream.concat(
                                        Arrays.stream(shares.footprint().parameters()),
                                        Arrays.stream(lengths.footprint().parameters()))
                                .toArray(),
                        false,
                        lengths.footprint().clocks(),
                        lengths.footprint().forks(),
                        lengths.footprint().branches()));
    }

    @Override
    public double apply(ChainState state, double step) {
        double logFactor = Math.log(1 + state.values[share] * (Math.exp(step) - 1));
        return shares.apply(state, step) + lengths.apply(state, logFactor);
    }
}
