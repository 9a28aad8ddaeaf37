package org.varve.inference.moves;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** SPR between the places at which a subtree makes known clades. See "Choosing a regraft" in docs/methods.md. */
final class KnownPlaces {
    /** The tries at a stop that give each place one, unless there are more places. */
    static final int TRIES = 8;

    private final KnownClades clades;
    private final int[] places;
    private int count;
    private final int[] parents;
    private int cut = -1;
    private int version;
    private boolean isAtOne;

    KnownPlaces(KnownClades clades, int nodes) {
        this.clades = clades;
        places = new int[nodes];
        parents = new int[nodes];
    }

    /** The places depend only on the tree without the subtree, so each is as likely from every other. */
    double regraft(ChainState state, int subtree, Regraft.Rule rule, RandomGenerator random) {
        if (!Regraft.isMobile(state, subtree)) {
            return Move.SKIP;
        }
        if (subtree != cut || clades.version() != version || !Arrays.equals(parents, state.tree.parent)) {
            list(state, subtree);
        }
        int index = random.nextInt(Math.max(TRIES, count));
        return isAtOne
                        && index < count
                        && !isBeside(state.tree, subtree, places[index])
                        && Regraft.hasRoom(state, subtree, places[index])
                ? rule.apply(state, subtree, places[index], random)
                : Move.SKIP;
    }

    /** NNI serves the branches that meet the subtree's own. */
    private static boolean isBeside(MutableTree tree, int subtree, int target) {
        int sibling = tree.sibling(subtree);
        int above = tree.parent[tree.parent[subtree]];
        return target == sibling
                || target == above
                || tree.parent[target] == sibling
                || (above >= 0 && tree.parent[target] == above);
    }

    private void list(ChainState state, int subtree) {
        MutableTree tree = state.tree;
        cut = subtree;
        version = clades.version();
        System.arraycopy(tree.parent, 0, parents, 0, parents.length);
        long[] keys = tree.cladeKeys();
        long all = keys[tree.root()];
        for (int above = tree.parent[subtree]; above >= 0; above = tree.parent[above]) {
            keys[above] -= keys[subtree];
        }
        count = 0;
        isAtOne = false;
        int open = 0;
        // A subtree's nodes are next to each other in the order, and end with its top.
        for (int i = tree.nodes() - 1; i >= 0; i--) {
            int node = tree.order[i];
            open += node == subtree ? 1 : 0;
            if (open > 0) {
                open += tree.isTip(node) ? -1 : 1;
            } else if (node != tree.parent[subtree]
                    && clades.has(keys[node] + keys[subtree], all, state)
                    && clades.has(keys[node], all, state)) {
                places[count++] = node;
                isAtOne |= node == tree.sibling(subtree);
            }
        }
        // The order of the nodes depends on more than their parents.
        Arrays.sort(places, 0, count);
    }
}
