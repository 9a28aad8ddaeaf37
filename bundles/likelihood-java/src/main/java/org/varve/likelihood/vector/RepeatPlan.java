package org.varve.likelihood.vector;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * The distinct patterns of every subtree (site repeats, Kobert et al. 2017). Patterns are sorted, so that like ones
 * fall together, and cut into blocks that go through the whole tree while they are in cache.
 */
final class RepeatPlan {
    /** Partials are rescaled once this many tips have joined since they last were. */
    private static final int TIPS_BETWEEN_RESCALINGS = 12;

    /**
     * Some patterns, and the classes that they form.
     *
     * @param pairs by node: for each class, the classes of its two children; at the root, one pair per pattern
     * @param classOfPattern by node, for the nodes that rescale; empty for the others
     */
    record Block(int[] patterns, int[][] pairs, char[][] classOfPattern) {}

    final Topology topology;

    /** The internal nodes, children first and the larger child before the smaller, so that few partials are alive. */
    final int[] order;

    final boolean[] rescales;

    /** The buffer that holds an internal node's partials during a pass that keeps no others. */
    final int[] slots;

    /** The codes that each tip has; a tip's class is an index into them. */
    final int[][] tipCodes;

    /** The most classes that each node has in any block. */
    final int[] capacities;

    final List<Block> blocks = new ArrayList<>();

    RepeatPlan(Topology topology, SitePatterns patterns) {
        this.topology = topology;
        int tips = topology.tips();
        order = new int[tips - 1];
        Deque<Integer> waiting = new ArrayDeque<>(List.of(topology.root()));
        for (int i = order.length - 1; i >= 0; i--) {
            order[i] = waiting.pop();
            int left = topology.left(order[i]);
            int right = topology.right(order[i]);
            boolean leftIsLarger = topology.tipCount(left) >= topology.tipCount(right);
            IntStream.of(leftIsLarger ? left : right, leftIsLarger ? right : left)
                    .filter(child -> child >= tips)
                    .forEach(waiting::push);
        }
        rescales = new boolean[topology.nodes()];
        slots = new int[topology.nodes()];
        assignSlotsAndRescalings();
        tipCodes = new int[tips][];
        capacities = new int[topology.nodes()];
        for (int tip = 0; tip < tips; tip++) {
            BitSet codes = new BitSet();
            for (int pattern = 0; pattern < patterns.count(); pattern++) {
                codes.set(patterns.code(pattern, tip));
            }
            tipCodes[tip] = codes.stream().toArray();
            capacities[tip] = tipCodes[tip].length;
        }
        int[] sorted = sort(patterns);
        // Larger blocks find more repeats; the gradient's buffers grow with the block times the tips.
        int blockSize = Math.max(
                128, Math.min(8192, (1 << 21) / tips) / patterns.alphabet().states());
        int count = (sorted.length + blockSize - 1) / blockSize;
        for (int block = 0; block < count; block++) {
            int from = (int) ((long) sorted.length * block / count);
            int to = (int) ((long) sorted.length * (block + 1) / count);
            blocks.add(classify(patterns, Arrays.copyOfRange(sorted, from, to)));
        }
    }

    private void assignSlotsAndRescalings() {
        BitSet busy = new BitSet();
        int[] unscaledTips = new int[topology.nodes()];
        Arrays.fill(unscaledTips, 0, topology.tips(), 1);
        for (int node : order) {
            slots[node] = busy.nextClearBit(0);
            busy.set(slots[node]);
            for (int child : new int[] {topology.left(node), topology.right(node)}) {
                unscaledTips[node] += rescales[child] ? 1 : unscaledTips[child];
                if (!topology.isTip(child)) {
                    busy.clear(slots[child]);
                }
            }
            rescales[node] = node != topology.root() && unscaledTips[node] >= TIPS_BETWEEN_RESCALINGS;
        }
    }

    /** By the tips of the deepest clades first, since the most nodes above them gain from their repeats. */
    private int[] sort(SitePatterns patterns) {
        int[] tips = Arrays.stream(order)
                .flatMap(node -> IntStream.of(topology.left(node), topology.right(node)))
                .filter(topology::isTip)
                .toArray();
        Comparator<Integer> byCodes = (a, b) -> {
            for (int tip : tips) {
                if (patterns.code(a, tip) != patterns.code(b, tip)) {
                    return patterns.code(a, tip) - patterns.code(b, tip);
                }
            }
            return 0;
        };
        return IntStream.range(0, patterns.count())
                .boxed()
                .sorted(byCodes)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private Block classify(SitePatterns patterns, int[] members) {
        char[][] classes = new char[topology.nodes()][0];
        int[][] pairs = new int[topology.nodes()][0];
        for (int tip = 0; tip < topology.tips(); tip++) {
            classes[tip] = new char[members.length];
            for (int i = 0; i < members.length; i++) {
                classes[tip][i] = (char) Arrays.binarySearch(tipCodes[tip], patterns.code(members[i], tip));
            }
        }
        // An open-addressing table from a pair to its class plus one.
        int[] table = new int[Integer.highestOneBit(members.length) * 4];
        int[] found = new int[members.length];
        for (int node : order) {
            char[] left = classes[topology.left(node)];
            char[] right = classes[topology.right(node)];
            classes[node] = new char[members.length];
            Arrays.fill(table, 0);
            int count = 0;
            for (int i = 0; i < members.length; i++) {
                int pair = left[i] << 16 | right[i];
                int at = (pair * 0x9E3779B1) >>> Integer.numberOfLeadingZeros(table.length - 1);
                while (table[at] != 0 && found[table[at] - 1] != pair) {
                    at = (at + 1) % table.length;
                }
                if (table[at] == 0) {
                    found[count++] = pair;
                    table[at] = count;
                }
                classes[node][i] = (char) (table[at] - 1);
            }
            // The patterns are distinct, so at the root each is a class of its own, in order.
            pairs[node] = Arrays.copyOf(found, count);
            capacities[node] = Math.max(capacities[node], count);
        }
        Arrays.setAll(classes, node -> rescales[node] ? classes[node] : new char[0]);
        return new Block(members, pairs, classes);
    }
}
