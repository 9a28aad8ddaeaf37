package org.varve.inference.moves;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** Sets of nodes to scale together, for a tree whose shape may change. */
final class NodePicks {
    private NodePicks() {}

    static int[] all(ChainState state) {
        return IntStream.range(state.tree.tips, state.tree.nodes())
                .filter(node -> state.placement.owners[node] == node)
                .toArray();
    }

    /** A node and those of its descendants that are joined to it by branches which pass a test. */
    static int[] below(ChainState state, int top, IntPredicate joined) {
        MutableTree tree = state.tree;
        int[] nodes = new int[tree.tips];
        int count = 0;
        nodes[count++] = top;
        for (int i = 0; i < count; i++) {
            int left = tree.left[nodes[i]];
            int right = tree.right[nodes[i]];
            if (!tree.isTip(left) && joined.test(left)) {
                nodes[count++] = left;
            }
            if (!tree.isTip(right) && joined.test(right)) {
                nodes[count++] = right;
            }
        }
        return owners(state, Arrays.copyOf(nodes, count));
    }

    /** A node and its ancestors. */
    static int[] above(ChainState state, int first) {
        return owners(
                state,
                IntStream.iterate(first, node -> node >= 0, node -> state.tree.parent[node])
                        .toArray());
    }

    private static int[] owners(ChainState state, int[] nodes) {
        return state.model.chronology().hasTies()
                ? Arrays.stream(nodes)
                        .map(node -> state.placement.owners[node])
                        .distinct()
                        .toArray()
                : nodes;
    }

    /**
     * A random node with its ancestors, or with a part of its descendants. Where the lengths stay they may choose the part:
     * nodes that short branches join can only move together.
     */
    static Scaling.Nodes randomGroup(boolean byLengths) {
        return (state, random) -> {
            int tips = state.tree.tips;
            int top = tips + random.nextInt(tips - 1);
            int kind = random.nextInt(4);
            if (kind == 0) {
                return above(state, top);
            }
            double reach = byLengths ? state.length(0, random.nextInt(tips)) * random.nextDouble() : 0;
            return below(
                    state,
                    top,
                    node -> kind == 1
                            || (byLengths
                                    ? state.length(0, node) < reach * random.nextExponential()
                                    : random.nextDouble() < 0.7));
        };
    }
}
