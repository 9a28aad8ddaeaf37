package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;

/** The moves that raise the log of a rate by their step, where a model has one. The state is any of the model's. */
final class RateMoves {
    private RateMoves() {}

    /** All of a clock's lengths, with its mean rate and other coordinates. */
    static Optional<Move> allLengths(ChainState state, int clock, Map<Integer, Double> following) {
        Clocks clocks = state.model.clocks();
        boolean freeRate = clocks != null && clocks.rate().isFree();
        Map<Integer, Double> weights = new TreeMap<>(following);
        if (clocks != null && freeRate) {
            weights.putAll(state.space.raising(clocks.rate(), clock));
        }
        return freeRate || state.hasFreeLengths()
                ? Optional.of(LengthMoves.all(clock, Direction.of(weights)))
                : Optional.empty();
    }

    /** That of some partitions of one clock, and no other's. */
    static Optional<Move> ofPartitions(ChainState state, int... partitions) {
        Model model = state.model;
        ParameterSpace space = state.space;
        int clock = model.partitions().get(partitions[0]).clock();
        Optional<Move> all = allLengths(state, clock, Map.of());
        int place = model.data().placeOnClock(partitions[0]);
        return Arrays.equals(partitions, model.data().partitionsOf(clock))
                ? all
                : model.data()
                        .sharesOf(clock)
                        .filter(shares -> partitions.length == 1 && shares.isFree())
                        .flatMap(shares -> all.map(lengths -> ParameterMoves.partitionRate(
                                space.firstValue(space.indexOf(shares)) + place,
                                Direction.of(space.raising(shares, place)),
                                lengths)));
    }
}
