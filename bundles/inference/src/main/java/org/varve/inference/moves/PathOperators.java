package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.varve.api.model.Clocks;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Alphabet;

/** Lists the moves that stretch the tree of the taxa with molecules against their rate, where other tips lack them. */
final class PathOperators {
    /** About this share of morphology's changes is on the fossils' own branches, whose durations a stretch leaves alone. */
    private static final double FOSSIL_SHARE = 0.6;

    /** A stretch past the fossils costs a likelihood of all characters at all nodes, and gets so many of those in a pass. */
    private static final double STRETCH_WORK = 60_000;

    private final Operators list;
    private final Clocks clocks;
    private final BitSet sequenced;

    /** By clock, the taxa that have molecules on it. */
    private final BitSet[] kept;

    private final int nodes;

    PathOperators(Operators list, BitSet sequenced) {
        this.list = list;
        this.sequenced = sequenced;
        clocks = requireNonNull(list.model.clocks());
        kept = KeepingPaths.sequenced(list.model);
        nodes = list.state.tree.nodes();
    }

    void addAll() {
        add("one age", keeping(Scaling.oneAge(false).sweeping()), nodes);
        PastFossils passing = list.model.trees().fixed() ? null : new PastFossils(list.state, sequenced);
        if (passing != null) {
            add("one age past the fossils", passing.one(this::keeping), 2.0 * nodes);
        }
        if (!clocks.rate().isFree()) {
            return;
        }
        double work = (double) nodes
                * IntStream.range(0, list.model.partitions().size())
                        .filter(this::isMorphology)
                        .map(index ->
                                list.model.partitions().get(index).patterns().count())
                        .sum();
        add("the rates", slowing((state, step, random) -> 0), 2);
        add("the sequenced taxa's ages with the rates", slowing(KeepingPaths.stretch(sequenced, nodes)), 3);
        if (passing != null) {
            double weight = Math.max(1, Math.min(32, STRETCH_WORK / work));
            add("the sequenced taxa's ages past the fossils", passing.all(this::slowing, false), weight);
            add("the sequenced taxa's ages with their stem", passing.all(this::slowing, true), weight);
        }
    }

    private void add(String what, Move move, double weight) {
        list.add(what + ", paths fixed", move, list.guides.hasSequences() ? Reach.MORPHOLOGY : Reach.ALL, weight);
    }

    private Move keeping(Move move) {
        return new KeepingPaths(move, list.state, sequenced);
    }

    private boolean isMorphology(int partition) {
        return list.model.partitions().get(partition).patterns().alphabet() == Alphabet.STANDARD;
    }

    /** A move of ages, with which the molecules' rates fall by the step and morphology's by a part of it. */
    private Move slowing(Move ages) {
        Map<Integer, Double> weights = new TreeMap<>();
        List<Move> ofMorphology = new ArrayList<>();
        for (int clock = 0; clock < clocks.count(); clock++) {
            double weight = kept[clock].isEmpty() ? FOSSIL_SHARE - 1 : -1;
            list.state
                    .space
                    .raising(clocks.rate(), clock)
                    .keySet()
                    .forEach(coordinate -> weights.put(coordinate, weight));
            if (!kept[clock].isEmpty()) {
                ofMorphology.addAll(raisingMorphology(clock));
            }
        }
        Direction rates = Direction.of(weights);
        Move carried = keeping((state, step, random) -> {
            double logRatio = ages.apply(state, step, random);
            return logRatio > Move.REJECT && rates.follow(state, step) ? logRatio : Move.REJECT;
        });
        return (state, step, random) -> {
            // These flows commute, so together they are one.
            double logRatio = carried.apply(state, step, random);
            for (int i = 0; i < ofMorphology.size() && logRatio > Move.REJECT; i++) {
                logRatio += ofMorphology.get(i).apply(state, FOSSIL_SHARE * step, random);
            }
            return logRatio;
        };
    }

    /** The moves that raise the rate of one morphological partition on a clock, and of no other. */
    private List<Move> raisingMorphology(int clock) {
        SequenceData data = list.model.data();
        ParameterSpace space = list.state.space;
        return data.sharesOf(clock).filter(ModelParameter::isFree).stream()
                .flatMap(shares -> Arrays.stream(data.partitionsOf(clock))
                        .filter(this::isMorphology)
                        .map(data::placeOnClock)
                        .mapToObj(place -> ParameterMoves.partitionRate(
                                space.firstValue(space.indexOf(shares)) + place,
                                list.raising(shares, place),
                                LengthMoves.all(clock, list.raising(clocks.rate(), clock)))))
                .toList();
    }
}
