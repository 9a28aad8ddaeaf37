package org.varve.report;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.phylo.Tree;

/** A tree's internal nodes as MCMCTree numbers them: on from the tips, in the order of their opening parentheses. */
final class NodeNumbers {
    private final int[] numbers;
    private final Map<BitSet, Integer> byClade = new HashMap<>();

    NodeNumbers(Tree tree) {
        List<Tree.Node> nodes = tree.nodes();
        numbers = new int[nodes.size()];
        BitSet[] clades = new BitSet[nodes.size()];
        int tips = 0;
        for (int node = 0; node < clades.length; node++) {
            clades[node] = new BitSet();
            if (nodes.get(node).isTip()) {
                clades[node].set(tips++);
            } else {
                for (int child : nodes.get(node).children()) {
                    clades[node].or(clades[child]);
                }
                byClade.put(clades[node], node);
            }
        }
        int last = tips;
        for (Deque<Integer> open = new ArrayDeque<>(List.of(nodes.size() - 1)); !open.isEmpty(); ) {
            int node = open.pop();
            List<Integer> children = nodes.get(node).children();
            numbers[node] = children.isEmpty() ? 0 : ++last;
            for (int k = children.size() - 1; k >= 0; k--) {
                open.push(children.get(k));
            }
        }
    }

    /** The index among the tree's nodes of the one that has just these taxa. */
    Optional<Integer> node(BitSet taxa) {
        return Optional.ofNullable(byClade.get(taxa));
    }

    int number(int node) {
        return numbers[node];
    }
}
