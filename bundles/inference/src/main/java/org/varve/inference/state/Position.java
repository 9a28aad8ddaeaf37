package org.varve.inference.state;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.sampling.Snapshot;
import org.varve.phylo.Topology;

/**
 * A copy of all that a chain's state is derived from.
 *
 * @param children the two of each internal node in turn
 * @param whole of the {@link WholeTree}, where the state has one
 */
public record Position(
        int[] children,
        int root,
        double[] ages,
        double[][] logLengths,
        double[] coordinates,
        @Nullable Position whole) {
    private static final String WHOLE = "whole ";

    public Position(int[] children, int root, double[] ages, double[][] logLengths, double[] coordinates) {
        this(children, root, ages, logLengths, coordinates, null);
    }

    Position within(@Nullable Position other) {
        return new Position(children, root, ages, logLengths, coordinates, other);
    }

    public static Position of(Topology topology, double[] ages, double[][] logLengths, double[] coordinates) {
        int[] children = IntStream.range(topology.tips(), topology.nodes())
                .flatMap(node -> IntStream.of(topology.left(node), topology.right(node)))
                .toArray();
        return new Position(children, topology.root(), ages, logLengths, coordinates);
    }

    public void save(String prefix, Map<String, double[]> arrays) {
        arrays.put(prefix + "children", Arrays.stream(children).asDoubleStream().toArray());
        arrays.put(prefix + "root", new double[] {root});
        arrays.put(prefix + "ages", ages);
        arrays.put(
                prefix + "log lengths",
                Arrays.stream(logLengths).flatMapToDouble(Arrays::stream).toArray());
        arrays.put(prefix + "coordinates", coordinates);
        if (whole != null) {
            whole.save(prefix + WHOLE, arrays);
        }
    }

    public static Position load(String prefix, Snapshot snapshot) {
        double[] ages = snapshot.get(prefix + "ages");
        double[] flat = snapshot.get(prefix + "log lengths");
        return new Position(
                Arrays.stream(snapshot.get(prefix + "children"))
                        .mapToInt(node -> (int) node)
                        .toArray(),
                (int) snapshot.get(prefix + "root")[0],
                ages,
                IntStream.range(0, flat.length / ages.length)
                        .mapToObj(clock -> Arrays.copyOfRange(flat, clock * ages.length, (clock + 1) * ages.length))
                        .toArray(double[][]::new),
                snapshot.get(prefix + "coordinates"),
                snapshot.arrays().containsKey(prefix + WHOLE + "ages") ? load(prefix + WHOLE, snapshot) : null);
    }
}
