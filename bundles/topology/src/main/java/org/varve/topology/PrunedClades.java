package org.varve.topology;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;

/** The clades of a sample once some taxa are pruned. */
final class PrunedClades {
    /** Rogues are sought in about so many trees. */
    private static final int SEARCHED_TREES = 300;

    private static final int MOST_ROGUES = 10;

    /** A clade that over half of the trees have. */
    record Supported(BitSet members, BitSet floating, double probability) {}

    private final int tips;
    private final boolean rooted;
    private final BitSet floating;
    private final LongIntHashMap counts = new LongIntHashMap();

    private PrunedClades(TreeSample sample, BitSet floating) {
        tips = sample.taxa().size();
        rooted = sample.isRooted();
        this.floating = floating;
    }

    /** Passes on each distinct clade of a pruned tree, by its key and a node that has it. */
    private void visit(IndexedTree tree, ObjIntConsumer<Long> visitor) {
        long[] keys = new long[tree.nodes()];
        int[] sizes = new int[keys.length];
        for (int node = 0; node < tree.root(); node++) {
            if (node < tips && !floating.get(node)) {
                keys[node] = CladeKeys.of(node);
                sizes[node] = 1;
            }
            keys[tree.parents()[node]] += keys[node];
            sizes[tree.parents()[node]] += sizes[node];
        }
        LongHashSet seen = new LongHashSet(tips);
        for (int node = tips; node < tree.root(); node++) {
            long key = rooted ? keys[node] : Math.min(keys[node], keys[tree.root()] - keys[node]);
            if (sizes[node] > 1 && sizes[tree.root()] - sizes[node] > (rooted ? 0 : 1) && seen.add(key)) {
                visitor.accept(key, node);
            }
        }
    }

    private void count(IndexedTree tree) {
        visit(tree, (key, node) -> counts.addTo(key, 1));
    }

    /** The best supported first. */
    static List<Supported> of(TreeSample sample, BitSet floating) {
        PrunedClades pruned = new PrunedClades(sample, floating);
        sample.forEach((tree, number) -> pruned.count(tree));
        List<Supported> found = new ArrayList<>();
        sample.forEach((tree, number) -> pruned.visit(tree, (key, node) -> {
            if (2L * pruned.counts.get(key.longValue()) > sample.size()) {
                BitSet members = tree.clades()[node];
                members.andNot(floating);
                found.add(new Supported(
                        members, floating, (double) pruned.counts.remove(key.longValue()) / sample.size()));
            }
        }));
        return found.stream()
                .sorted(Comparator.comparingDouble(clade -> -clade.probability))
                .toList();
    }

    /** The taxa, and small clades, whose pruning raises the number of well supported clades, found one at a time. */
    static BitSet rogues(TreeSample sample, BitSet query, List<Supported> whole, double support) {
        int tips = sample.taxa().size();
        int spacing = Math.max(1, sample.size() / SEARCHED_TREES);
        List<IndexedTree> trees = new ArrayList<>();
        sample.forEach((tree, number) -> {
            if (number % spacing == 0) {
                trees.add(tree);
            }
        });
        ToLongFunction<BitSet> resolution = floating -> {
            PrunedClades pruned = new PrunedClades(sample, floating);
            trees.forEach(pruned::count);
            return Arrays.stream(pruned.counts.values().toArray())
                    .filter(count -> count >= support * trees.size())
                    .count();
        };
        List<BitSet> candidates = Stream.concat(
                        IntStream.range(0, tips).mapToObj(tip -> Background.union(new BitSet(), IntStream.of(tip))),
                        whole.stream()
                                .filter(clade -> clade.probability >= support)
                                .map(clade -> Background.smallerSide(clade.members, clade.floating, sample))
                                .filter(side -> 4 * side.cardinality() <= tips))
                .toList();
        BitSet rogues = query;
        for (int round = 0; round < MOST_ROGUES; round++) {
            BitSet best = rogues;
            long most = resolution.applyAsLong(rogues);
            for (BitSet candidate : candidates) {
                BitSet more = Background.union(rogues, candidate.stream());
                long clades = resolution.applyAsLong(more);
                best = clades > most ? more : best;
                most = Math.max(most, clades);
            }
            if (best.equals(rogues)) {
                break;
            }
            rogues = best;
        }
        return rogues;
    }
}
