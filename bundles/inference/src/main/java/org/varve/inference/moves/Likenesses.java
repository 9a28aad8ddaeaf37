package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** Where the posterior has each partition's parameters and each branch's length, as guides for proposals. */
public final class Likenesses {
    public static final Likenesses NONE = new Likenesses();

    private static final String PARTITION = "outline of partition ";
    private static final String EDGES = "likenesses of edges on clock ";

    /** In log mass. */
    private static final double FAR_BELOW = 3;

    private final Map<Integer, PartitionLikeness> partitions = new LinkedHashMap<>();
    private final Map<Integer, EdgeLikenesses> edges = new LinkedHashMap<>();

    private Likenesses() {}

    /** Those of the branches, from draws on changing topologies. The state is any of the model's, and is used up. */
    public static Likenesses ofEdges(ChainState state, List<Position> draws) {
        Likenesses fitted = new Likenesses();
        // Fossils cut the branches wherever they go.
        for (int clock = 0; state.hasFreeLengths() && !state.tips.any && clock < state.logLengths.length; clock++) {
            fitted.edges.put(clock, EdgeLikenesses.fit(state, clock, draws));
        }
        return fitted;
    }

    /** That of one partition on the tree of a state, which is left as it was, or none. {@code proceed} may stop the work. */
    public static Likenesses ofPartition(
            ChainState state, int partition, ExactLikelihood exact, RandomGenerator random, Runnable proceed) {
        Likenesses fitted = new Likenesses();
        PartitionVariables.of(state, new Links(state.model), partition)
                .flatMap(variables -> PartitionLikeness.fit(
                        state,
                        variables,
                        new WholeTrees(exact),
                        Reach.ofPartition(state.model, partition),
                        random,
                        proceed))
                .ifPresent(likeness -> fitted.partitions.put(partition, likeness));
        return fitted;
    }

    public static Likenesses joined(List<Likenesses> parts) {
        Likenesses all = new Likenesses();
        for (Likenesses part : parts) {
            all.partitions.putAll(part.partitions);
            all.edges.putAll(part.edges);
        }
        return all;
    }

    /** Takes each partition whose fit began far below its greatest peak to that. False if there is none. */
    public boolean raise(ChainState state) {
        Links links = new Links(state.model);
        List<Integer> low = partitions.keySet().stream()
                .filter(partition ->
                        requireNonNull(partitions.get(partition)).outlines().gain() > FAR_BELOW)
                .toList();
        low.forEach(partition -> requireNonNull(partitions.get(partition))
                .settle(state, PartitionVariables.of(state, links, partition).orElseThrow()));
        return !low.isEmpty();
    }

    Optional<PartitionLikeness> ofPartition(int partition) {
        return Optional.ofNullable(partitions.get(partition));
    }

    Optional<EdgeLikenesses> ofEdges(int clock) {
        return Optional.ofNullable(edges.get(clock));
    }

    public void save(Map<String, double[]> arrays) {
        partitions.forEach((partition, likeness) -> arrays.put(PARTITION + partition, likeness.save()));
        edges.forEach((clock, likenesses) -> arrays.put(EDGES + clock, likenesses.save()));
    }

    public static Likenesses load(Snapshot saved) {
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
