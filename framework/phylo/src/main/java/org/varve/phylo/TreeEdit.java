package org.varve.phylo;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.varve.phylo.Tree.Node;

/**
 * A tree after it was rooted anew or pruned.
 *
 * @param lost the internal nodes of the old tree whose clades no longer have a node of their own, so that their labels are gone
 */
public record TreeEdit(Tree tree, List<Node> lost) {
    /** Roots a tree between some of its tips and the others; empty if no branch or polytomy divides them so. */
    public static Optional<TreeEdit> rootedOn(Tree tree, Predicate<String> outgroup) {
        List<Node> nodes = new ArrayList<>(tree.nodes());
        int root = nodes.size() - 1;
        int[] parents = new int[nodes.size()];
        int[] tips = new int[nodes.size()];
        int[] outside = new int[nodes.size()];
        for (int node = 0; node <= root; node++) {
            tips[node] = nodes.get(node).isTip() ? 1 : 0;
            outside[node] =
                    nodes.get(node).isTip() && outgroup.test(nodes.get(node).label()) ? 1 : 0;
            for (int child : nodes.get(node).children()) {
                parents[child] = node;
                tips[node] += tips[child];
                outside[node] += outside[child];
            }
        }
        if (outside[root] == 0 || outside[root] == tips[root]) {
            return Optional.empty();
        }
        // At a fork, each branch leads to one of the two groups alone.
        List<Integer> forks = IntStream.rangeClosed(0, root)
                .filter(node -> !nodes.get(node).isTip()
                        && nodes.get(node).children().stream()
                                .allMatch(child -> outside[child] == 0 || outside[child] == tips[child])
                        && (outside[node] == outside[root] || tips[node] - outside[node] == tips[root] - outside[root]))
                .boxed()
                .toList();
        if (forks.isEmpty()) {
            return Optional.empty();
        }
        Node top = nodes.get(root);
        if (forks.contains(root) && top.children().size() == 2) {
            return Optional.of(new TreeEdit(tree, List.of()));
        }
        int fork = forks.get(0);
        Node old = nodes.get(fork);
        List<Node> lost = new ArrayList<>();
        List<List<Integer>> sides = List.of(new ArrayList<>(), new ArrayList<>());
        old.children().forEach(child -> sides.get(outside[child] == 0 ? 0 : 1).add(child));
        boolean whole = sides.get(0).isEmpty() || sides.get(1).isEmpty();
        if (fork != root) {
            sides.get(outside[fork] == outside[root] ? 0 : 1).add(seenFrom(fork, parents, nodes, lost));
            lost.addAll(whole ? List.of() : List.of(old));
        }
        List<Integer> two = new ArrayList<>();
        for (List<Integer> side : sides) {
            boolean same = side.equals(old.children());
            nodes.add(new Node(side, same ? old.label() : "", 0, same ? old.comment() : "", old.line()));
            two.add(side.size() == 1 ? side.get(0) : nodes.size() - 1);
        }
        nodes.add(new Node(two, top.label(), Double.NaN, top.comment(), top.line()));
        return Optional.of(new TreeEdit(below(nodes, tree), lost));
    }

    /** Turns round the path from the root to a node, and returns all that is not below that node as a subtree. */
    private static int seenFrom(int node, int[] parents, List<Node> nodes, List<Node> lost) {
        int root = parents.length - 1;
        Deque<Integer> path = new ArrayDeque<>();
        for (int step = node; step != root; step = parents[step]) {
            path.push(step);
        }
        for (int step : path) {
            Node parent = nodes.get(parents[step]);
            List<Integer> others = new ArrayList<>(parent.children());
            others.remove(Integer.valueOf(step));
            if (parents[step] != root) {
                others.add(nodes.size() - 1);
                lost.add(parent);
            }
            double length = nodes.get(step).length();
            nodes.add(
                    others.size() == 1
                            ? longer(nodes.get(others.get(0)), length)
                            : new Node(others, "", length, "", parent.line()));
        }
        return nodes.size() - 1;
    }

    /** Keeps some of the tips, which must be two or more. A node that is left with one child merges with it. */
    public static TreeEdit pruned(Tree tree, Predicate<String> kept) {
        List<Node> nodes = new ArrayList<>();
        List<Node> lost = new ArrayList<>();
        BitSet alive = new BitSet();
        for (Node node : tree.nodes()) {
            List<Integer> children = node.children().stream().filter(alive::get).toList();
            alive.set(nodes.size(), node.isTip() ? kept.test(node.label()) : !children.isEmpty());
            nodes.add(
                    children.size() == 1
                            ? longer(nodes.get(children.get(0)), node.length())
                            : new Node(children, node.label(), node.length(), node.comment(), node.line()));
            if (!node.isTip() && children.size() < 2) {
                lost.add(node);
            }
        }
        return new TreeEdit(below(nodes, tree), lost);
    }

    /** The same splits with three branches at the root, as an unrooted tree is written, if there are tips enough. */
    public static Tree unrooted(Tree tree) {
        List<Node> nodes = new ArrayList<>(tree.nodes());
        Node root = nodes.get(nodes.size() - 1);
        List<Integer> top = root.children();
        int inner = nodes.get(top.get(0)).isTip() ? 1 : 0;
        Node merged = nodes.get(top.get(inner));
        if (top.size() > 2 || merged.isTip()) {
            return tree;
        }
        List<Integer> children = new ArrayList<>(merged.children());
        children.add(nodes.size());
        nodes.add(longer(nodes.get(top.get(1 - inner)), merged.length()));
        nodes.add(new Node(children, root.label(), Double.NaN, root.comment(), root.line()));
        return below(nodes, tree);
    }

    private static Node longer(Node node, double more) {
        return new Node(node.children(), node.label(), node.length() + more, node.comment(), node.line());
    }

    /** The tree below the last of these nodes, numbered anew from left to right. */
    private static Tree below(List<Node> nodes, Tree original) {
        Deque<Integer> postorder = new ArrayDeque<>();
        Deque<Integer> waiting = new ArrayDeque<>(List.of(nodes.size() - 1));
        while (!waiting.isEmpty()) {
            postorder.push(waiting.pop());
            nodes.get(postorder.element()).children().forEach(waiting::push);
        }
        int[] numbers = new int[nodes.size()];
        List<Node> numbered = new ArrayList<>();
        for (int old : postorder) {
            Node node = nodes.get(old);
            numbers[old] = numbered.size();
            numbered.add(new Node(
                    node.children().stream().map(child -> numbers[child]).toList(),
                    node.label(),
                    node.length(),
                    node.comment(),
                    node.line()));
        }
        return new Tree(numbered, original.comment());
    }
}
