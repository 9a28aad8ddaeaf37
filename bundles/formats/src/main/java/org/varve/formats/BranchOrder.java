package org.varve.formats;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;

/**
 * Finds which branch each entry of an in.BV file's vectors stands for. The file's tree repeats the lengths, and so
 * tests each candidate order. An order is a list of the nodes below the branches.
 */
final class BranchOrder {
    private final Tree tree;
    private final Taxa taxa;
    private final double[] lengths;
    private final List<BitSet> clades = new ArrayList<>();
    private final int[] parents;

    BranchOrder(Tree tree, double[] lengths) {
        this.tree = tree;
        this.lengths = lengths;
        taxa = tree.taxa();
        parents = new int[tree.nodes().size()];
        int tips = 0;
        for (Tree.Node node : tree.nodes()) {
            BitSet clade = new BitSet();
            if (node.isTip()) {
                clade.set(tips++);
            }
            for (int child : node.children()) {
                clade.or(clades.get(child));
                parents[child] = clades.size();
            }
            clades.add(clade);
        }
    }

    /** For each entry, the taxa on one side of its branch. MCMCTree's own order decides where lengths are equal. */
    Optional<List<BitSet>> splits(Optional<Topology> dated) {
        return Stream.<Supplier<List<Integer>>>of(
                        () -> dated.map(this::asMcmcTree).orElse(List.of()),
                        () -> preorder(0),
                        () -> preorder(1),
                        () -> preorder(2),
                        this::byLengths)
                .map(Supplier::get)
                .filter(order -> order.size() == lengths.length
                        && IntStream.range(0, lengths.length).allMatch(entry -> agrees(entry, order.get(entry))))
                .findFirst()
                .map(order -> order.stream().map(clades::get).toList());
    }

    private boolean agrees(int entry, int node) {
        return lengths[entry] >= 0
                && Math.abs(lengths[entry] - tree.nodes().get(node).length()) <= 2e-6 + 1e-4 * lengths[entry];
    }

    /**
     * The dated tree's branches in pre-order, on this locus's taxa. The two at the root are one, in the place of the
     * second, or last if the first leads to a tip. IQ-TREE 3 follows this order, and prints its tree sorted.
     */
    private List<Integer> asMcmcTree(Topology dated) {
        BitSet[] below = new BitSet[dated.nodes()];
        for (int node = 0; node < below.length; node++) {
            below[node] = new BitSet();
            if (!dated.isTip(node)) {
                below[node].or(below[dated.left(node)]);
                below[node].or(below[dated.right(node)]);
            } else if (taxa.indexOf(dated.taxa().name(node)) >= 0) {
                below[node].set(taxa.indexOf(dated.taxa().name(node)));
            }
        }
        List<BitSet> sides = new ArrayList<>(Arrays.stream(dated.preorder(dated.root()))
                .mapToObj(node -> below[node])
                .filter(side -> !side.isEmpty() && side.cardinality() < taxa.size())
                .distinct()
                .toList());
        if (sides.size() != lengths.length + 1) {
            return List.of();
        }
        if (sides.remove(0).cardinality() == 1) {
            Collections.rotate(sides, -1);
        }
        Map<BitSet, Integer> nodes = new HashMap<>();
        IntStream.range(0, lengths.length).forEach(node -> nodes.put(canonical(clades.get(node)), node));
        return sides.stream()
                .map(this::canonical)
                .filter(nodes::containsKey)
                .map(nodes::get)
                .toList();
    }

    private BitSet canonical(BitSet side) {
        BitSet copy = (BitSet) side.clone();
        copy.flip(0, side.get(0) ? taxa.size() : 0);
        return copy;
    }

    /** The file's own tree in pre-order, from one of the root's children. IQ-TREE 2 may list the first one last. */
    private List<Integer> preorder(int first) {
        List<Integer> top =
                new ArrayList<>(tree.nodes().get(tree.nodes().size() - 1).children());
        Collections.rotate(top, -first);
        List<Integer> order = new ArrayList<>();
        Deque<Integer> waiting = new ArrayDeque<>(top);
        while (!waiting.isEmpty()) {
            Tree.Node node = tree.nodes().get(waiting.element());
            order.add(waiting.pop());
            for (int k = node.children().size() - 1; k >= 0; k--) {
                waiting.push(node.children().get(k));
            }
        }
        return order;
    }

    /** A walk from any node, if the lengths leave one choice at each step: each branch touches an earlier one. */
    private List<Integer> byLengths() {
        List<Integer> order = new ArrayList<>();
        BitSet reached = new BitSet();
        for (int entry = 0; entry < lengths.length; entry++) {
            int wanted = entry;
            int[] choices = IntStream.range(0, lengths.length)
                    .filter(node -> reached.isEmpty() || reached.get(node) != reached.get(parents[node]))
                    .filter(node -> agrees(wanted, node))
                    .toArray();
            if (choices.length != 1) {
                return List.of();
            }
            order.add(choices[0]);
            reached.set(choices[0]);
            reached.set(parents[choices[0]]);
        }
        return order;
    }
}
