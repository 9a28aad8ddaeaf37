package org.varve.phylo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The unrooted tree that a topology induces on some of its tips. A reversible model sees only its edges: each is a
 * path of one or more branches, and some branches lie on none.
 */
public final class UnrootedEdges {
    private final int[] edgeOfBranch;
    private final int[][] branches;

    public UnrootedEdges(Topology topology, BitSet present) {
        int[] below = new int[topology.nodes()];
        int all = present.cardinality();
        edgeOfBranch = new int[topology.nodes()];
        Arrays.fill(edgeOfBranch, -1);
        int[] halves = {};
        int edges = 0;
        for (int node = 0; node < topology.nodes(); node++) {
            int continued = -1;
            if (topology.isTip(node)) {
                below[node] = present.get(node) ? 1 : 0;
            } else {
                int left = topology.left(node);
                int right = topology.right(node);
                below[node] = below[left] + below[right];
                if (below[left] == 0 || below[right] == 0) {
                    continued = Math.max(edgeOfBranch[left], edgeOfBranch[right]);
                } else if (below[node] == all) {
                    halves = new int[] {edgeOfBranch[left], edgeOfBranch[right]};
                }
            }
            if (below[node] > 0 && below[node] < all) {
                edgeOfBranch[node] = continued >= 0 ? continued : edges++;
            }
        }
        Map<Integer, List<Integer>> paths = new LinkedHashMap<>();
        for (int node = 0; node < edgeOfBranch.length; node++) {
            int edge = edgeOfBranch[node];
            if (edge >= 0) {
                // The two paths that meet at the induced root are one edge.
                paths.computeIfAbsent(edge == halves[1] ? halves[0] : edge, key -> new ArrayList<>())
                        .add(node);
            }
        }
        branches = paths.values().stream()
                .map(path -> path.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
        for (int edge = 0; edge < branches.length; edge++) {
            for (int branch : branches[edge]) {
                edgeOfBranch[branch] = edge;
            }
        }
    }

    public int count() {
        return branches.length;
    }

    /** The edge on which a branch lies, or -1. */
    public int edgeOf(int branch) {
        return edgeOfBranch[branch];
    }

    /** The branches of an edge. The array is shared: do not write to it. */
    public int[] branches(int edge) {
        return branches[edge];
    }
}
