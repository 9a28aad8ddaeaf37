package org.varve.inference.moves;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * How many times its usual tries each slow part of a posterior gets, since the stopping rule waits for the slowest.
 *
 * @param ofMoves by the id of an operator
 * @param ofClades by the {@link #keys} of the clades around which the local moves get more
 */
public record Efforts(Map<String, Double> ofMoves, Map<Long, Double> ofClades) {
    public static final Efforts EVEN = new Efforts(Map.of(), Map.of());

    private static final String MOVE = "effort of ";
    private static final String CLADES = "efforts of clades";

    public Operator applyTo(Operator operator) {
        return operator.times(ofMoves.getOrDefault(operator.id(), 1.0));
    }

    /** Each node's clade of living taxa or, in an unrooted tree, its split. */
    public static long[] keys(ChainState state) {
        long[] keys = state.livingKeys();
        long all = keys[state.tree.root()];
        for (int node = 0; !state.model.isDated() && node < keys.length; node++) {
            keys[node] = Math.min(keys[node], all - keys[node]);
        }
        return keys;
    }

    /** The greatest among a node's branch and the four that meet it. */
    public double around(MutableTree tree, long[] keys, int node) {
        double effort = of(keys[node]);
        if (node != tree.root()) {
            effort = Math.max(effort, Math.max(of(keys[tree.parent[node]]), of(keys[tree.sibling(node)])));
        }
        return tree.isTip(node)
                ? effort
                : Math.max(effort, Math.max(of(keys[tree.left[node]]), of(keys[tree.right[node]])));
    }

    private double of(long clade) {
        return ofClades.getOrDefault(clade, 1.0);
    }

    public void save(Map<String, double[]> arrays) {
        ofMoves.forEach((id, effort) -> arrays.put(MOVE + id, new double[] {effort}));
        // A double holds half a key exactly.
        arrays.put(
                CLADES,
                ofClades.entrySet().stream()
                        .flatMapToDouble(entry -> DoubleStream.of(
                                (int) (entry.getKey() >> 32), entry.getKey().intValue(), entry.getValue()))
                        .toArray());
    }

    public static Efforts load(Snapshot saved) {
        Efforts efforts = new Efforts(new LinkedHashMap<>(), new LinkedHashMap<>());
        saved.part(MOVE).arrays().forEach((id, effort) -> efforts.ofMoves.put(id, effort[0]));
        double[] clades = saved.arrays().getOrDefault(CLADES, new double[0]);
        for (int i = 0; i < clades.length; i += 3) {
            efforts.ofClades.put((long) clades[i] << 32 | Integer.toUnsignedLong((int) clades[i + 1]), clades[i + 2]);
        }
        return efforts;
    }
}
