package org.varve.phylo;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * A tree of a sample, polytomies included. Tips are 0 to n-1 in the order of the sample's taxa, and every node has a
 * higher index than its children. The arrays are shared, and never written.
 *
 * @param parents -1 for the root
 * @param lengths by the node below the branch; NaN where there is none
 */
public record IndexedTree(int tips, int[] parents, double[] lengths) {
    public static IndexedTree of(Topology topology, double[] lengths) {
        return new IndexedTree(
                topology.tips(),
                IntStream.range(0, topology.nodes()).map(topology::parent).toArray(),
                lengths);
    }

    public int nodes() {
        return parents.length;
    }

    public int root() {
        return parents.length - 1;
    }

    /** The key of each node's clade. */
    public long[] cladeKeys() {
        long[] keys = new long[nodes()];
        for (int node = 0; node < root(); node++) {
            keys[node] += node < tips ? CladeKeys.of(node) : 0;
            keys[parents[node]] += keys[node];
        }
        return keys;
    }

    /** The taxa below each node. */
    public BitSet[] clades() {
        BitSet[] clades = new BitSet[nodes()];
        Arrays.setAll(clades, node -> new BitSet());
        for (int node = 0; node < root(); node++) {
            if (node < tips) {
                clades[node].set(node);
            }
            clades[parents[node]].or(clades[node]);
        }
        return clades;
    }

    /** The children of each node, in the order of their indices. */
    public int[][] children() {
        int[] counts = new int[nodes()];
        Arrays.stream(parents, 0, root()).forEach(parent -> counts[parent]++);
        int[][] children = new int[nodes()][];
        Arrays.setAll(children, node -> new int[counts[node]]);
        for (int node = root() - 1; node >= 0; node--) {
            children[parents[node]][--counts[parents[node]]] = node;
        }
        return children;
    }

    public int commonAncestor(int first, int second) {
        int low = Math.min(first, second);
        int high = Math.max(first, second);
        while (low != high) {
            int above = parents[low];
            low = Math.min(above, high);
            high = Math.max(above, high);
        }
        return low;
    }

    /**
     * The one form of an unrooted tree: its root is the first tip's neighbour, so that each split is the clade without
     * that tip. An old root with two children is dissolved.
     */
    public IndexedTree unrooted() {
        if (tips < 3) {
            return this;
        }
        int[] above = parents.clone();
        double[] length = lengths.clone();
        // The path to the old root turns over, and its nodes go last, in their new order.
        int[] path = IntStream.iterate(parents[0], node -> node >= 0, node -> parents[node])
                .toArray();
        boolean[] onPath = new boolean[nodes()];
        for (int i = 0; i < path.length; i++) {
            onPath[path[i]] = true;
            above[path[i]] = i == 0 ? -1 : path[i - 1];
            length[path[i]] = i == 0 ? 0 : lengths[path[i - 1]];
        }
        int[] others = IntStream.range(0, root())
                .filter(node -> parents[node] == root() && !onPath[node] && node != 0)
                .toArray();
        int kept = others.length == 1 ? nodes() - 1 : nodes();
        if (others.length == 1 && path.length == 1) {
            above[0] = others[0];
            length[0] += lengths[others[0]];
            above[others[0]] = -1;
            length[others[0]] = 0;
        } else if (others.length == 1) {
            above[others[0]] = above[root()];
            length[others[0]] += length[root()];
        }
        int[] index = new int[nodes()];
        int next = 0;
        for (int node = 0; node < nodes(); node++) {
            index[node] = onPath[node] ? -1 : next++;
        }
        for (int i = path.length - 1 - (nodes() - kept); i >= 0; i--) {
            index[path[i]] = next++;
        }
        IndexedTree turned = new IndexedTree(tips, new int[kept], new double[kept]);
        for (int node = 0; node < kept; node++) {
            turned.parents[index[node]] = above[node] < 0 ? -1 : index[above[node]];
            turned.lengths[index[node]] = length[node];
        }
        return turned;
    }
}
