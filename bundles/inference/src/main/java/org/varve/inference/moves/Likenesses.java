package org.varve.inference.moves;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** Where some draws on changing topologies had each partition's parameters and each branch's length, as guides for proposals. */
public final class Likenesses {
    public static final Likenesses NONE = new Likenesses();

    private static final String PARTITION = "likeness of partition ";
    private static final String EDGES = "likenesses of edges on clock ";

    private final Map<Integer, PartitionLikeness> partitions = new LinkedHashMap<>();
    private final Map<Integer, EdgeLikenesses> edges = new LinkedHashMap<>();

    private Likenesses() {}

    /** The state is any of the model's, and is used up. */
    public static Likenesses fit(ChainState state, List<Position> draws) {
        Likenesses fitted = new Likenesses();
        List<PartitionVariables> variables = IntStream.range(
                        0, state.model.partitions().size())
                .mapToObj(partition -> new PartitionVariables(state, partition))
                .toList();
        double[][][] seen = new double[variables.size()][draws.size()][];
        for (int draw = 0; draw < draws.size(); draw++) {
            state.moveTo(draws.get(draw));
            for (int partition = 0; partition < seen.length; partition++) {
                seen[partition][draw] = variables.get(partition).of(state);
            }
        }
        IntStream.range(0, seen.length)
                .forEach(partition -> PartitionLikeness.fit(seen[partition])
                        .ifPresent(likeness -> fitted.partitions.put(partition, likeness)));
        // Fossils cut the branches wherever they go.
        for (int clock = 0; state.hasFreeLengths() && !state.tips.any && clock < state.logLengths.length; clock++) {
            fitted.edges.put(clock, EdgeLikenesses.fit(state, clock, draws));
        }
        return fitted;
    }

    /** Without those of the partitions whose data say too little. */
    public Likenesses worthwhile() {
        Likenesses kept = new Likenesses();
        kept.edges.putAll(edges);
        kept.partitions.putAll(partitions);
        kept.partitions.values().removeIf(likeness -> !likeness.isWorthwhile());
        return kept;
    }

    Optional<PartitionLikeness> ofPartition(int partition) {
        return Optional.ofNullable(partitions.get(partition));
    }

    Optional<EdgeLikenesses> ofEdges(int clock) {
        return Optional.ofNullable(edges.get(clock));
    }

    void save(Map<String, double[]> arrays) {
        partitions.forEach((partition, likeness) -> arrays.put(PARTITION + partition, likeness.save()));
        edges.forEach((clock, likenesses) -> arrays.put(EDGES + clock, likenesses.save()));
    }

    static Likenesses load(Snapshot saved) {
        Likenesses loaded = new Likenesses();
        saved.part(PARTITION)
                .arrays()
                .forEach((partition, values) ->
                        loaded.partitions.put(Integer.valueOf(partition), PartitionLikeness.load(values)));
        saved.part(EDGES)
                .arrays()
                .forEach((clock, values) -> loaded.edges.put(Integer.valueOf(clock), EdgeLikenesses.load(values)));
        return loaded;
    }
}
