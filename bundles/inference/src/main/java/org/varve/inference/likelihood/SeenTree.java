package org.varve.inference.likelihood;

import java.util.BitSet;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Memo;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.CladeKeys;

/**
 * A chain's tree as the partitions of one clock see it, with the keys of its partials. Where fossils lack those partitions it is
 * pruned of them, and a branch's length is that of a path. So a move that keeps those sums leaves every key as it was.
 */
final class SeenTree {
    /** A sum keeps 40 bits, so that it is the same however a fossil divides it. */
    private static final long KEPT_BITS = -1L << 12;

    final int clock;
    final BitSet taxa;
    final boolean isPruned;
    final long[] upKeys;
    final long[] downKeys;

    /** The nodes from the focus up to the root, which is left out, and how many they are. */
    final int[] path;

    int depth;
    int focus;

    /** The nodes, by the chain's numbers. The first {@link #size} of the order count. */
    int[] left;

    int[] right;
    int[] order;
    final int size;

    private int[] parent;

    /** The chain's log lengths or, once pruned, the lengths themselves. */
    private double[] lengths;

    /** For each of the chain's nodes, the highest at or below it that is left, or -1. */
    private final int[] leads;

    private final Memo exponentials;

    SeenTree(int clock, BitSet taxa, int tips) {
        this.clock = clock;
        this.taxa = taxa;
        int nodes = 2 * tips - 1;
        size = 2 * taxa.cardinality() - 1;
        isPruned = size < nodes;
        upKeys = new long[nodes];
        downKeys = new long[nodes];
        path = new int[nodes];
        left = new int[nodes];
        right = new int[nodes];
        order = new int[nodes];
        parent = new int[nodes];
        lengths = new double[nodes];
        leads = new int[nodes];
        exponentials = new Memo(nodes, Math::exp);
    }

    int root() {
        return order[size - 1];
    }

    int sibling(int node) {
        return left[parent[node]] + right[parent[node]] - node;
    }

    double length(int branch) {
        return isPruned ? lengths[branch] : Math.exp(lengths[branch]);
    }

    static long key(long below, double value) {
        return CladeKeys.scramble(below * 0x2545F4914F6CDD1DL + Double.doubleToRawLongBits(value));
    }

    /** Reads a state and, unless they are not needed, makes the keys. */
    void read(ChainState state, boolean withoutKeys) {
        MutableTree tree = state.tree;
        focus = state.changes.focus;
        if (isPruned) {
            prune(tree, state.logLengths[clock]);
        } else {
            left = tree.left;
            right = tree.right;
            parent = tree.parent;
            order = tree.order;
            lengths = state.logLengths[clock];
        }
        if (withoutKeys) {
            return;
        }
        for (int i = 0; i < size; i++) {
            int node = order[i];
            upKeys[node] = key(
                    tree.isTip(node) ? CladeKeys.of(node) : upKeys[left[node]] + upKeys[right[node]], lengths[node]);
        }
        depth = 0;
        for (int node = focus; node != root(); node = parent[node]) {
            path[depth++] = node;
        }
        long above = 0;
        for (int i = depth - 1; i >= 0; i--) {
            above = key(above + upKeys[sibling(path[i])], lengths[path[i]]);
            downKeys[path[i]] = above;
        }
    }

    private void prune(MutableTree tree, double[] logLengths) {
        int count = 0;
        for (int node : tree.order) {
            int first = tree.isTip(node) ? -1 : leads[tree.left[node]];
            int second = tree.isTip(node) ? -1 : leads[tree.right[node]];
            boolean forks = first >= 0 && second >= 0;
            if (forks) {
                left[node] = first;
                right[node] = second;
                parent[first] = node;
                parent[second] = node;
            }
            leads[node] = forks || taxa.get(node) ? node : Math.max(first, second);
            if (leads[node] == node) {
                order[count++] = node;
                lengths[node] = 0;
            }
            if (leads[node] >= 0) {
                lengths[leads[node]] += exponentials.of(node, logLengths[node]);
            }
        }
        lengths[root()] = 0;
        for (int i = 0; i < size; i++) {
            lengths[order[i]] = Double.longBitsToDouble(Double.doubleToRawLongBits(lengths[order[i]]) & KEPT_BITS);
        }
        while (focus >= 0 && leads[focus] != focus) {
            focus = tree.parent[focus];
        }
        focus = focus < 0 ? root() : focus;
    }
}
