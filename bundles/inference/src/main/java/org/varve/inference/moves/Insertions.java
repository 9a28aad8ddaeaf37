package org.varve.inference.moves;

import java.util.Arrays;
import org.varve.inference.state.MutableTree;

/**
 * The changes that a subtree adds on the branches of the tree without it, each computed when it is first asked for. A branch has
 * the number of the node below it.
 */
final class Insertions {
    private final SiteWords words;
    private final long[][] below;
    private final long[][] above;
    private final long[][] belowOnceCut;
    private final long[] edge;
    private final int[] costs;

    /** The cut at which each node's cost, and its sets from above, were last computed. */
    private final long[] costsAt;

    private final long[] aboveAt;
    private final long[] reachedAt;
    private final int[] path;

    /** The cut at which each node was last an ancestor of the subtree. Their sets are renewed from the lowest up. */
    private final long[] ancestorAt;

    private final long[] belowAt;
    private long cuts;
    private long searches;
    private MutableTree tree;
    private int subtree;
    private int sibling;
    private int highestRenewed;

    /** {@code below} has the sets of the whole tree's nodes, and is kept up to date by its owner. */
    Insertions(MutableTree tree, SiteWords words, long[][] below) {
        this.tree = tree;
        this.words = words;
        this.below = below;
        int nodes = below.length;
        edge = new long[below[0].length];
        above = new long[nodes][edge.length];
        belowOnceCut = new long[nodes][edge.length];
        costs = new int[nodes];
        costsAt = new long[nodes];
        aboveAt = new long[nodes];
        reachedAt = new long[nodes];
        ancestorAt = new long[nodes];
        belowAt = new long[nodes];
        path = new int[nodes];
    }

    /** Heated chains share their moves. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(MutableTree other) {
        return tree == other;
    }

    void cut(MutableTree from, int node) {
        tree = from;
        subtree = node;
        sibling = tree.sibling(node);
        highestRenewed = sibling;
        cuts++;
        for (int ancestor = parent(sibling); ancestor >= 0; ancestor = tree.parent[ancestor]) {
            ancestorAt[ancestor] = cuts;
        }
        words.keepKnownIn(below[node]);
    }

    private int parent(int node) {
        return tree.parent[node == sibling ? tree.parent[subtree] : node];
    }

    /** The subtree's parent is gone, and its sibling stands in that place. */
    private int standing(int node) {
        return node == tree.parent[subtree] ? sibling : node;
    }

    private int sibling(int node) {
        int parent = parent(node);
        return standing(tree.left[parent]) + standing(tree.right[parent]) - node;
    }

    int cost(int branch) {
        if (costsAt[branch] != cuts) {
            costsAt[branch] = cuts;
            words.fitch(above(branch), below(branch), edge);
            costs[branch] = words.changes(edge, below[subtree]);
        }
        return costs[branch];
    }

    private long[] below(int node) {
        while (ancestorAt[node] == cuts && belowAt[node] != cuts) {
            int next = parent(highestRenewed);
            words.fitch(below(highestRenewed), below[sibling(highestRenewed)], belowOnceCut[next]);
            belowAt[next] = cuts;
            highestRenewed = next;
        }
        return ancestorAt[node] == cuts ? belowOnceCut[node] : below[node];
    }

    private long[] above(int branch) {
        int depth = 0;
        for (int node = branch; node >= 0 && aboveAt[node] != cuts; node = parent(node)) {
            path[depth++] = node;
        }
        while (depth > 0) {
            int node = path[--depth];
            if (parent(node) < 0) {
                Arrays.fill(above[node], -1L);
            } else {
                words.fitch(above[parent(node)], below(sibling(node)), above[node]);
            }
            aboveAt[node] = cuts;
        }
        return above[branch];
    }

    /** Lists a branch, and then those that are at most so many nodes away. Returns how many they are. */
    int around(int branch, int radius, int[] found) {
        searches++;
        int count = reach(branch, found, 0);
        for (int distance = 0, next = 0; distance < radius && next < count; distance++) {
            for (int end = count; next < end; next++) {
                int node = found[next];
                if (!tree.isTip(node)) {
                    count = reach(standing(tree.right[node]), found, reach(standing(tree.left[node]), found, count));
                }
                if (parent(node) >= 0) {
                    count = reach(sibling(node), found, reach(parent(node), found, count));
                }
            }
        }
        return count;
    }

    private int reach(int branch, int[] found, int count) {
        if (reachedAt[branch] == searches) {
            return count;
        }
        reachedAt[branch] = searches;
        found[count] = branch;
        return count + 1;
    }
}
