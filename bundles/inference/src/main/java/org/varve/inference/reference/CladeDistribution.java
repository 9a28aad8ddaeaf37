package org.varve.inference.reference;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.apache.commons.math3.util.CombinatoricsUtils;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;

/**
 * A conditional clade distribution on unrooted topologies, with every topology possible. Seen from the first taxon, a
 * clade divides as it did in the sample or, with the weight of one more tree, as it does among all trees.
 */
final class CladeDistribution {
    private final int tips;

    /** The log of the number of rooted trees, by their tips. */
    private final double[] logTrees;

    private final LongIntHashMap divisions = new LongIntHashMap();

    /** For each clade, one of its halves in each tree that has it. */
    private final Map<Long, List<BitSet>> halves = new HashMap<>();

    /** The trees are in the form of {@link IndexedTree#unrooted}. */
    CladeDistribution(List<IndexedTree> trees) {
        tips = trees.get(0).tips();
        logTrees = new double[tips + 1];
        for (int n = 2; n <= tips; n++) {
            logTrees[n] = logTrees[n - 1] + Math.log(2 * n - 3);
        }
        Map<BitSet, BitSet> shared = new HashMap<>();
        for (IndexedTree tree : trees) {
            long[] keys = tree.cladeKeys();
            BitSet[] clades = tree.clades();
            int[][] children = tree.children();
            for (int node = tips; node < keys.length; node++) {
                int first = children[node][children[node].length - 2];
                int second = children[node][children[node].length - 1];
                divisions.addTo(division(keys[first], keys[second]), 1);
                halves.computeIfAbsent(keys[first] + keys[second], key -> new ArrayList<>())
                        .add(shared.computeIfAbsent(clades[first], clade -> clade));
            }
        }
    }

    static long division(long first, long second) {
        return CladeKeys.scramble(first) + CladeKeys.scramble(second);
    }

    /** The log probability that the union of two clades divides into them. */
    double logProbability(long first, int firstSize, long second, int secondSize) {
        double logUniform = logTrees[firstSize] + logTrees[secondSize] - logTrees[firstSize + secondSize];
        int count = divisions.get(division(first, second));
        return (count == 0 ? logUniform : Math.log(count + Math.exp(logUniform)))
                - Math.log1p(halves.getOrDefault(first + second, List.of()).size());
    }

    IndexedTree draw(RandomGenerator random) {
        int[] parents = new int[2 * tips - 1];
        BitSet all = new BitSet();
        all.set(1, tips);
        int next = parents.length - 1;
        parents[next] = -1;
        parents[0] = next;
        Deque<Map.Entry<BitSet, Integer>> waiting = new ArrayDeque<>(List.of(Map.entry(all, next)));
        while (!waiting.isEmpty()) {
            Map.Entry<BitSet, Integer> top = waiting.pop();
            BitSet clade = top.getKey();
            int node = clade.cardinality() == 1 ? clade.nextSetBit(0) : --next;
            parents[node] = top.getValue();
            if (node >= tips) {
                List<BitSet> seen = halves.getOrDefault(CladeKeys.of(clade), List.of());
                int choice = random.nextInt(seen.size() + 1);
                BitSet half = choice < seen.size() ? seen.get(choice) : uniformHalf(clade, random);
                BitSet rest = (BitSet) clade.clone();
                rest.andNot(half);
                waiting.push(Map.entry(half, node));
                waiting.push(Map.entry(rest, node));
            }
        }
        return new IndexedTree(tips, parents, new double[parents.length]);
    }

    /** Of all rooted trees on n tips, C(n, k) R(k) R(n - k)/2 have a first half of k. */
    private BitSet uniformHalf(BitSet clade, RandomGenerator random) {
        int[] members = clade.stream().toArray();
        int n = members.length;
        BitSet half = new BitSet();
        double rest = 2 * random.nextDouble();
        for (int k = 1; k < n && rest >= 0; k++) {
            int pick = random.nextInt(k - 1, n);
            half.set(members[pick]);
            members[pick] = members[k - 1];
            rest -= Math.exp(
                    CombinatoricsUtils.binomialCoefficientLog(n, k) + logTrees[k] + logTrees[n - k] - logTrees[n]);
        }
        return half;
    }
}
