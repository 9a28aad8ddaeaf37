package org.varve.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import org.varve.api.density.Range;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Writes trees as NEXUS, with tips numbered from 1 through a translate table. */
public final class NexusWriter {
    public static final String END = "End;\n";

    private static final Pattern BARE = Pattern.compile("[A-Za-z][A-Za-z0-9_.]*");

    private NexusWriter() {}

    /** A name as NEXUS and Newick need it. */
    public static String quote(String name) {
        return BARE.matcher(name).matches() ? name : "'" + name.replace("'", "''") + "'";
    }

    /** The taxa block and the start of the trees block. The comment must hold no brackets. */
    public static String header(Taxa taxa, String comment) {
        StringJoiner labels = new StringJoiner("\n");
        StringJoiner numbers = new StringJoiner(",\n");
        for (int tip = 0; tip < taxa.size(); tip++) {
            labels.add("\t\t" + quote(taxa.name(tip)));
            numbers.add("\t\t" + (tip + 1) + " " + quote(taxa.name(tip)));
        }
        return "#NEXUS\n[" + comment + "]\n\nBegin taxa;\n\tDimensions ntax=" + taxa.size() + ";\n\tTaxlabels\n"
                + labels + "\n\t\t;\nEnd;\n\nBegin trees;\n\tTranslate\n" + numbers + "\n\t\t;\n";
    }

    /** One tree command. A node's annotation is the text inside {@code [&...]}, or empty. */
    public static String tree(String name, Topology topology, double[] ages, IntFunction<String> annotations) {
        return "tree " + name + " = [&R] "
                + newick(
                        topology,
                        tip -> Integer.toString(tip + 1),
                        branch -> ages[topology.parent(branch)] - ages[branch],
                        annotations)
                + "\n";
    }

    /** The tree in Newick. A length of NaN is left out. */
    public static String newick(
            Topology topology, IntFunction<String> tips, IntToDoubleFunction lengths, IntFunction<String> annotations) {
        return newick(
                topology.root(),
                node -> topology.isTip(node) ? new int[0] : new int[] {topology.left(node), topology.right(node)},
                tips,
                lengths,
                annotations);
    }

    /** One tree command, for a tree that may be unrooted or have polytomies. */
    public static String tree(
            String name,
            IndexedTree tree,
            boolean rooted,
            IntToDoubleFunction lengths,
            IntFunction<String> annotations) {
        int[][] children = tree.children();
        return "tree " + name + (rooted ? " = [&R] " : " = [&U] ")
                + newick(tree.root(), node -> children[node], tip -> Integer.toString(tip + 1), lengths, annotations)
                + "\n";
    }

    /** The same for any tree, given each node's children. */
    public static String newick(
            int root,
            IntFunction<int[]> children,
            IntFunction<String> tips,
            IntToDoubleFunction lengths,
            IntFunction<String> annotations) {
        StringBuilder text = new StringBuilder();
        // Each open node, with how many of its children are written.
        Deque<int[]> open = new ArrayDeque<>(List.of(new int[] {root, 0}));
        while (!open.isEmpty()) {
            int[] top = open.element();
            int[] below = children.apply(top[0]);
            if (top[1] < below.length) {
                text.append(top[1] == 0 ? '(' : ',');
                open.push(new int[] {below[top[1]++], 0});
                continue;
            }
            int node = open.pop()[0];
            String annotation = annotations.apply(node);
            double length = node == root ? Double.NaN : lengths.applyAsDouble(node);
            text.append(below.length == 0 ? tips.apply(node) : ")")
                    .append(annotation.isEmpty() ? "" : "[&" + annotation + "]")
                    .append(Double.isNaN(length) ? "" : ":" + Numbers.shortest(length));
        }
        return text.append(';').toString();
    }

    /** A node's name as an annotation, without the characters that would end it. */
    public static String cladeField(String name) {
        return "clade=\"" + name.replaceAll("[\"'\\[\\]{}=,;\\p{Cntrl}]", " ") + "\"";
    }

    /** A node's age as the annotations that FigTree knows. */
    public static String ageFields(double mean, double median, Range hpd) {
        return "height=" + mean + ",height_median=" + median + ",height_95%_HPD={" + hpd.min() + "," + hpd.max() + "}";
    }
}
