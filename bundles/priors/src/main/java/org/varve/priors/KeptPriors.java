package org.varve.priors;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Ancestor;
import org.varve.api.sampling.Snapshot;
import org.varve.phylo.CladeKeys;
import org.varve.runs.SnapshotFiles;

/**
 * The file in which a run keeps the work on its effective priors.
 *
 * @param file null if nothing is kept
 * @param task tells the work from any other that the same run may have asked for
 */
record KeptPriors(@Nullable Path file, double[] task) {
    static final KeptPriors NOWHERE = new KeptPriors(null, new double[0]);

    static KeptPriors of(Path file, List<Ancestor> nodes, int ess) {
        return new KeptPriors(
                file,
                DoubleStream.concat(
                                DoubleStream.of(ess),
                                nodes.stream()
                                        .mapToDouble(node ->
                                                (double) (CladeKeys.of(node.taxa()) >> 12) * (node.stem() ? -1 : 1)))
                        .toArray());
    }

    /** The work of one method. */
    Optional<Snapshot> read(String method) {
        return Optional.ofNullable(file)
                .flatMap(SnapshotFiles::read)
                .filter(saved -> Arrays.equals(task, saved.arrays().get(method)));
    }

    void write(String method, Consumer<Map<String, double[]>> work) {
        if (file != null) {
            Map<String, double[]> arrays = new LinkedHashMap<>(Map.of(method, task));
            work.accept(arrays);
            SnapshotFiles.write(file, new Snapshot(arrays));
        }
    }
}
