package org.varve.domain.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * RevBayes writes a sampled ancestor as a named node with one child, and BEAST and MrBayes as a tip on a branch of length 0.
 * This gives a file's trees the second form. In a tree without lengths, or with names on its forks too, such a name is a
 * clade's, as in a taxonomy.
 */
final class SampledAncestors {
    private final Set<String> ancestors = new TreeSet<>();
    private final Set<String> clades = new TreeSet<>();

    Tree asTips(Tree tree) {
        List<Tree.Waypoint> named =
                tree.waypoints().stream().filter(point -> isName(point.label())).toList();
        if (named.isEmpty()) {
            return tree;
        }
        Taxa tips = tree.taxa();
        boolean taxonomy = tree.nodes().stream().anyMatch(node -> !node.isTip() && isName(node.label()))
                || named.stream().anyMatch(point -> Double.isNaN(point.distance()) || tips.indexOf(point.label()) >= 0)
                || named.stream()
                                .map(point -> Taxa.key(point.label()))
                                .distinct()
                                .count()
                        < named.size();
        named.forEach(point -> (taxonomy ? clades : ancestors).add(point.label()));
        return taxonomy ? tree : withTips(tree, named.stream().collect(Collectors.groupingBy(Tree.Waypoint::below)));
    }

    private static boolean isName(String label) {
        return !label.isEmpty() && !Numbers.isNumber(label.split("/", 2)[0]);
    }

    private static Tree withTips(Tree tree, Map<Integer, List<Tree.Waypoint>> onBranch) {
        List<Tree.Node> nodes = new ArrayList<>();
        int[] top = new int[tree.nodes().size()];
        for (int i = 0; i < top.length; i++) {
            Tree.Node node = tree.nodes().get(i);
            List<Integer> children =
                    node.children().stream().map(child -> top[child]).toList();
            String label = node.label();
            String comment = node.comment();
            double reached = 0;
            for (Tree.Waypoint point : onBranch.getOrDefault(i, List.of())) {
                nodes.add(new Tree.Node(children, label, point.distance() - reached, comment, node.line()));
                nodes.add(new Tree.Node(List.of(), point.label(), 0, point.comment(), point.line()));
                children = List.of(nodes.size() - 2, nodes.size() - 1);
                label = "";
                comment = "";
                reached = point.distance();
            }
            nodes.add(new Tree.Node(children, label, node.length() - reached, comment, node.line()));
            top[i] = nodes.size() - 1;
        }
        return new Tree(nodes, tree.comment()).from(tree.origin());
    }

    List<String> notices() {
        List<String> notices = new ArrayList<>();
        if (!ancestors.isEmpty()) {
            notices.add(
                    "these nodes with one child are taken as sampled ancestors, which are tips on branches of length 0: "
                            + Spelling.list(ancestors) + ".");
        }
        if (!clades.isEmpty()) {
            notices.add("these nodes with one child are taken as names of clades, and are passed over: "
                    + Spelling.list(clades) + ".");
        }
        return notices;
    }
}
