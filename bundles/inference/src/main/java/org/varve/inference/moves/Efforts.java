package org.varve.inference.moves;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.CladeKeys;

/**
 * How many times its usual tries each slow part of a posterior gets, since the stopping rule waits for the slowest.
 *
 * @param ofMoves by the id of an operator
 * @param ofClades by the {@link #keys} of the clades around which the local moves get more
 * @param likenesses which take over the usual work of the random walks
 * @param known which a chain copies, to learn more
 */
public record Efforts(
        Map<String, Double> ofMoves, Map<Long, Double> ofClades, Likenesses likenesses, KnownClades known) {
    public static final Efforts EVEN = new Efforts(Map.of(), Map.of(), Likenesses.NONE, new KnownClades());

    private static final String MOVE = "effort of ";
    private static final String CLADES = "efforts of clades";

    public Efforts withClades(Map<Long, Double> others) {
        return new Efforts(ofMoves, others, likenesses, known);
    }

    public Efforts withKnown(KnownClades other) {
        return new Efforts(ofMoves, ofClades, likenesses, other);
    }

    public Efforts withLikenesses(Likenesses others) {
        return new Efforts(ofMoves, ofClades, others, known);
    }

    /** How many times its usual tries a move gets. */
    double of(String id) {
        return ofMoves.getOrDefault(id, 1.0);
    }

    /** Each node's clade of living taxa or, in an unrooted tree, its split. */
    public static long[] keys(ChainState state) {
        long[] keys = state.livingKeys();
        long all = keys[state.tree.root()];
        for (int node = 0; !state.model.isDated() && node < keys.length; node++) {
            keys[node] = ofSplit(keys[node], all);
        }
        return keys;
    }

    /** One of the {@link #keys} of a tree without fossils. */
    static long key(ChainState state, int node) {
        long key = 0;
        long all = 0;
        int open = 0;
        // A subtree's nodes are next to each other in the order, and end with its top.
        for (int i = state.tree.nodes() - 1; i >= 0; i--) {
            int next = state.tree.order[i];
            open += next == node ? 1 : 0;
            long own = state.tree.isTip(next) ? CladeKeys.of(next) : 0;
            all += own;
            if (open > 0) {
                key += own;
                open += state.tree.isTip(next) ? -1 : 1;
            }
        }
        return keyOf(key, all, state);
    }

    /** A clade's own key or, in an unrooted tree, that of its split. */
    static long keyOf(long clade, long all, ChainState state) {
        return state.model.isDated() ? clade : ofSplit(clade, all);
    }

    /** The key of a split, from that of either side and that of all taxa. */
    public static long ofSplit(long side, long all) {
        return Math.min(side, all - side);
    }

    /** A double holds half a key exactly. */
    static DoubleStream halves(long key) {
        return DoubleStream.of((int) (key >> 32), (int) key);
    }

    static long ofHalves(double[] saved, int at) {
        return (long) saved[at] << 32 | Integer.toUnsignedLong((int) saved[at + 1]);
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

    /** Over the stops of a state's tour. */
    public double mean(ChainState state) {
        long[] keys = keys(state);
        return IntStream.range(0, keys.length)
                        .mapToDouble(node -> around(state.tree, keys, node))
                        .sum()
                / keys.length;
    }

    private double of(long clade) {
        return ofClades.getOrDefault(clade, 1.0);
    }

    public void save(Map<String, double[]> arrays) {
        ofMoves.forEach((id, effort) -> arrays.put(MOVE + id, new double[] {effort}));
        likenesses.save(arrays);
        known.save(arrays);
        arrays.put(CLADES, flat(ofClades));
    }

    public static double[] flat(Map<Long, Double> byClade) {
        return byClade.entrySet().stream()
                .flatMapToDouble(
                        entry -> DoubleStream.concat(halves(entry.getKey()), DoubleStream.of(entry.getValue())))
                .toArray();
    }

    /** The inverse of {@link #flat}. */
    public static Map<Long, Double> byClade(double[] flat) {
        Map<Long, Double> byClade = new LinkedHashMap<>();
        for (int i = 0; i < flat.length; i += 3) {
            byClade.put(ofHalves(flat, i), flat[i + 2]);
        }
        return byClade;
    }

    public static Efforts load(Snapshot saved) {
        Map<String, Double> ofMoves = new LinkedHashMap<>();
        saved.part(MOVE).arrays().forEach((id, effort) -> ofMoves.put(id, effort[0]));
        return new Efforts(
                ofMoves,
                byClade(saved.arrays().getOrDefault(CLADES, new double[0])),
                Likenesses.load(saved),
                KnownClades.load(saved).orElseGet(KnownClades::new));
    }
}
