package org.varve.support;

import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Writes time trees as NEXUS, with tips numbered from 1 through a translate table. */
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
        StringBuilder text = new StringBuilder();
        for (int start : topology.preorder(topology.root())) {
            if (!topology.isTip(start)) {
                text.append('(');
                continue;
            }
            text.append(tips.apply(start));
            // Close every clade of which this is the last tip.
            for (int node = start; ; node = topology.parent(node)) {
                String annotation = annotations.apply(node);
                if (!annotation.isEmpty()) {
                    text.append("[&").append(annotation).append(']');
                }
                if (node == topology.root()) {
                    break;
                }
                double length = lengths.applyAsDouble(node);
                text.append(Double.isNaN(length) ? "" : ":" + length);
                if (topology.left(topology.parent(node)) == node) {
                    text.append(',');
                    break;
                }
                text.append(')');
            }
        }
        return text.append(';').toString();
    }
}
