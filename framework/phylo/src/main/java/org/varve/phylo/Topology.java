package org.varve.phylo;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A rooted binary tree without lengths. Tips are 0 to n-1, in the order of the taxa; every other node has a higher
 * index than its children, so the root is last. A branch has the index of the node below it.
 */
public final class Topology {
    private final Taxa taxa;
    private final int[] left;
    private final int[] right;
    private final int[] parent;
    private final int[] tipCounts;

    /** Node n + i has the children {@code left[i]} and {@code right[i]}. */
    public Topology(Taxa taxa, int[] left, int[] right) {
        int tips = taxa.size();
        if (tips < 2 || left.length != tips - 1 || right.length != tips - 1) {
            throw new IllegalArgumentException("a binary tree has two or more tips, and one fork fewer");
        }
        this.taxa = taxa;
        this.left = left.clone();
        this.right = right.clone();
        parent = new int[2 * tips - 1];
        tipCounts = new int[parent.length];
        Arrays.fill(parent, -1);
        Arrays.fill(tipCounts, 0, tips, 1);
        for (int node = tips; node < parent.length; node++) {
            adopt(node, left[node - tips]);
            adopt(node, right[node - tips]);
        }
    }

    private void adopt(int node, int child) {
        if (child >= node || parent[child] >= 0) {
            throw new IllegalArgumentException("node " + child + " cannot be a child of " + node);
        }
        parent[child] = node;
        tipCounts[node] += tipCounts[child];
    }

    public Taxa taxa() {
        return taxa;
    }

    public int tips() {
        return left.length + 1;
    }

    public int nodes() {
        return parent.length;
    }

    public int root() {
        return parent.length - 1;
    }

    public boolean isTip(int node) {
        return node <= left.length;
    }

    public int left(int node) {
        return left[node - tips()];
    }

    public int right(int node) {
        return right[node - tips()];
    }

    /** The node's parent, or -1 for the root. */
    public int parent(int node) {
        return parent[node];
    }

    public int tipCount(int node) {
        return tipCounts[node];
    }

    /** The node and its descendants, each before its children, left before right. */
    public int[] preorder(int node) {
        int[] order = new int[2 * tipCounts[node] - 1];
        order[0] = node;
        for (int i = 0; i < order.length; i++) {
            if (!isTip(order[i])) {
                int first = left(order[i]);
                order[i + 1] = first;
                order[i + 2 * tipCounts[first]] = right(order[i]);
            }
        }
        return order;
    }

    public BitSet clade(int node) {
        BitSet clade = new BitSet();
        Arrays.stream(preorder(node)).filter(this::isTip).forEach(clade::set);
        return clade;
    }

    /** The most recent common ancestor of one or more tips. */
    public int commonAncestor(BitSet tips) {
        int ancestor = tips.nextSetBit(0);
        // A path need be climbed only once.
        BitSet below = new BitSet();
        for (int tip = ancestor; tip >= 0; tip = tips.nextSetBit(tip + 1)) {
            int other = tip;
            while (other != ancestor && !below.get(other)) {
                below.set(Math.min(other, ancestor));
                if (other < ancestor) {
                    other = parent[other];
                } else {
                    ancestor = parent[ancestor];
                }
            }
        }
        return ancestor;
    }

    /** The leftmost tip below a node. */
    public int firstTip(int node) {
        int tip = node;
        while (!isTip(tip)) {
            tip = left(tip);
        }
        return tip;
    }

    /** Equal topologies share their taxa, and number their nodes alike. So what a kernel has planned for one serves the other. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topology that
                && taxa.equals(that.taxa)
                && Arrays.equals(left, that.left)
                && Arrays.equals(right, that.right);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(parent);
    }
}
