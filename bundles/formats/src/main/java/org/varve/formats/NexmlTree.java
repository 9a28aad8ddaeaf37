package org.varve.formats;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** One tree element. Its nodes and edges are put as Newick, so that one parser checks every tree. */
final class NexmlTree {
    private static final class Node {
        final List<Node> children = new ArrayList<>();
        String text = "";
        String length = "";
        boolean hasParent;
        int written;
    }

    private final NexmlReader xml;
    private final Map<String, Node> nodes = new LinkedHashMap<>();

    NexmlTree(NexmlReader xml) {
        this.xml = xml;
    }

    Tree read() {
        Location at = xml.here();
        xml.children(element -> {
            switch (element) {
                case "node" -> readNode();
                case "edge" -> readEdge();
                default -> xml.skip();
            }
        });
        List<Node> roots =
                nodes.values().stream().filter(node -> !node.hasParent).toList();
        Source newick = new Source(at.file(), roots.size() == 1 ? newick(roots.get(0)) : "");
        if (nodes.size() < 2 || nodes.values().stream().anyMatch(node -> node.written == 0)) {
            throw at.error("The edges do not join the nodes into one tree.", "Restore the file as it was written.");
        }
        try {
            Tree tree = NewickParser.parse(new Tokenizer(newick), UnaryOperator.identity(), true);
            return new Tree(
                    tree.nodes().stream()
                            .map(node -> new Tree.Node(
                                    node.children(), node.label(), node.length(), node.comment(), at.line()))
                            .toList(),
                    "",
                    tree.waypoints().stream()
                            .map(point -> new Tree.Waypoint(
                                    point.below(), point.distance(), point.label(), point.comment(), at.line()))
                            .toList(),
                    tree.origin());
        } catch (InputException e) {
            throw at.error(e.fault(), e.mend());
        }
    }

    private void readNode() {
        Node node = new Node();
        nodes.put(xml.attribute("id"), node);
        String label = xml.attribute("otu").isEmpty() ? xml.attribute("label") : xml.taxon(xml.attribute("otu"));
        List<String> annotations = new ArrayList<>();
        xml.children(element -> {
            if (!xml.attribute("property").isEmpty()) {
                annotations.add(xml.attribute("property").replaceAll(".*:|\\W", "") + "=\""
                        + xml.attribute("content").replaceAll("[\\[\\]\"]", " ") + "\"");
            }
            xml.skip();
        });
        node.text = ((label.isEmpty() ? "" : "'" + label.replace("'", "''") + "'")
                        + (annotations.isEmpty() ? "" : "[&" + String.join(",", annotations) + "]"))
                .replace('\n', ' ');
    }

    private void readEdge() {
        Node child = xml.lookUp(nodes, xml.attribute("target"), "node");
        if (child.hasParent) {
            throw xml.here().error("A node has two parents.", "Give a tree, not a network.");
        }
        child.hasParent = true;
        String length = xml.attribute("length");
        child.length = length.isEmpty() ? "" : ":" + xml.here().blame(() -> Numbers.parse(length));
        xml.lookUp(nodes, xml.attribute("source"), "node").children.add(child);
        xml.skip();
    }

    private static String newick(Node root) {
        StringBuilder text = new StringBuilder();
        Deque<Node> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            Node node = open.element();
            if (node.written < node.children.size()) {
                text.append(node.written == 0 ? '(' : ',');
                open.push(node.children.get(node.written));
            } else {
                text.append(node.children.isEmpty() ? "" : ")")
                        .append(open.pop().text)
                        .append(node.length);
            }
            node.written++;
        }
        return text.toString();
    }
}
