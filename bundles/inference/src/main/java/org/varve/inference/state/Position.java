package org.varve.inference.state;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.sampling.Snapshot;
import org.varve.phylo.Topology;

/**
 * A copy of all that a chain's state is derived from.
 *
 * @param children the two of each internal node in turn
 */
public record Position(int[] children, int root, double[] ages, double[][] logLengths, double[] coordinates) {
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
                snapshot.get(prefix + "coordinates"));
    }
}
