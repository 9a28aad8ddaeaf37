package org.varve.inference.peaks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.statistics.Seeds;

/** Fits partitions' likenesses side by side, and keeps each as it is done. */
public record LikenessFit(ExactLikelihood exact, KeptWork kept, Consumer<String> progress) {
    /** Those of the chosen partitions on a state's tree. The seed also names the results. */
    public Likenesses at(ChainState state, IntPredicate chosen, long seed) {
        int[] partitions = IntStream.range(0, state.model.partitions().size())
                .filter(chosen)
                .toArray();
        Position position = state.position();
        return Likenesses.joined(Parallel.map(
                partitions.length,
                Parallel.COARSE,
                index -> Likenesses.load(kept.once("likeness " + seed + " of " + partitions[index], () -> {
                    String doing = "Outlining the parameters of partition " + (index + 1) + " of " + partitions.length;
                    Map<String, double[]> arrays = new LinkedHashMap<>();
                    Likenesses.ofPartition(
                                    new ChainState(state.model, state.space, position),
                                    partitions[index],
                                    exact,
                                    Seeds.stream(seed, "likeness", partitions[index]),
                                    () -> progress.accept(doing))
                            .save(arrays);
                    return new Snapshot(arrays);
                }))));
    }
}
