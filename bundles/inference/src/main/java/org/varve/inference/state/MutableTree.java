package org.varve.inference.state;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.varve.phylo.CladeKeys;

/**
 * A chain's topology. Nodes keep their numbers as it changes, so any internal one may be the root. The arrays are
 * written only through the methods here.
 */
public final class MutableTree {
    public final int tips;
    public final int[] left;
    public final int[] right;
    public final int[] parent;

    /** The nodes, depth first, each after its children. It is derived by {@link #reorder}. */
    public final int[] order;

    private final int[] root = new int[1];
    private final int[] waiting;
    private final Journal journal;
    private final Changes changes;

    MutableTree(int tips, Journal journal, Changes changes) {
        this.tips = tips;
        this.journal = journal;
        this.changes = changes;
        left = new int[2 * tips - 1];
        right = new int[left.length];
        parent = new int[left.length];
        order = new int[left.length];
        waiting = new int[left.length];
    }

    public int nodes() {
        return order.length;
    }

    public int root() {
        return root[0];
    }

    public boolean isTip(int node) {
        return node < tips;
    }

    public int sibling(int node) {
        return left[parent[node]] + right[parent[node]] - node;
    }

    /** Whether a node is the other or lies below it. */
    public boolean isWithin(int node, int ancestor) {
        int above = node;
        while (above >= 0 && above != ancestor) {
            above = parent[above];
        }
        return above >= 0;
    }

    public BitSet taxaBelow(int node) {
        return IntStream.range(0, tips)
                .filter(tip -> isWithin(tip, node))
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }

    /** Whether one of some taxa is a node or lies below it. */
    public boolean leadsTo(int node, BitSet taxa) {
        return isTip(node) ? taxa.get(node) : leadsTo(left[node], taxa) || leadsTo(right[node], taxa);
    }

    /** Whether a node is a split in the tree of some taxa. */
    public boolean joins(int node, BitSet taxa) {
        return !isTip(node) && leadsTo(left[node], taxa) && leadsTo(right[node], taxa);
    }

    public void adopt(int node, int first, int second) {
        journal.set(left, node, first);
        journal.set(right, node, second);
        attach(first, node);
        attach(second, node);
        changes.nodes.add(node);
    }

    /** Puts one node where another is in the tree. */
    public void replace(int old, int node) {
        int above = parent[old];
        attach(node, above);
        if (above >= 0) {
            journal.set(left[above] == old ? left : right, above, node);
        }
    }

    /** Gives a node its parent, or makes it the root. */
    void attach(int node, int above) {
        journal.set(parent, node, above);
        if (above < 0) {
            journal.set(root, 0, node);
        }
        changes.nodes.add(node);
        changes.stretched.add(node);
        changes.reshaped = true;
    }

    public void reorder() {
        int count = 0;
        waiting[count++] = root();
        for (int i = order.length - 1; i >= 0; i--) {
            int node = waiting[--count];
            journal.set(order, i, node);
            if (!isTip(node)) {
                waiting[count++] = left[node];
                waiting[count++] = right[node];
            }
        }
    }

    /** The key of each node's clade. */
    public long[] cladeKeys() {
        return cladeKeys(tip -> true);
    }

    /** The key of some of each node's taxa, which is 0 where it has none. */
    public long[] cladeKeys(IntPredicate counts) {
        long[] keys = new long[nodes()];
        for (int node : order) {
            keys[node] =
                    !isTip(node) ? keys[left[node]] + keys[right[node]] : counts.test(node) ? CladeKeys.of(node) : 0;
        }
        return keys;
    }
}
