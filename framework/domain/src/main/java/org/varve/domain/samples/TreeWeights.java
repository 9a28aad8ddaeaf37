package org.varve.domain.samples;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The weight of a tree: NEXUS's {@code [&W 0.5]} or {@code [&W 1/2]} before it, or PHYLIP's {@code [0.5000]} after it. */
final class TreeWeights {
    private static final Pattern NEXUS =
            Pattern.compile("(?i)&W(?:EIGHT)?(?![a-z_])[\\s=]*([^\\s/,]*)(?:\\s*/\\s*([^\\s,]*))?");
    private static final Pattern PHYLIP = Pattern.compile("0\\.\\d+");

    private TreeWeights() {}

    static double of(Tree tree) {
        Matcher written = NEXUS.matcher(tree.comment());
        if (written.find()) {
            double weight = number(written.group(1)) / (written.group(2) == null ? 1 : number(written.group(2)));
            if (!(weight >= 0 && Double.isFinite(weight))) {
                throw new InputException(
                        Spelling.quote(written.group()) + " is no weight for a tree.",
                        "Give a number of 0 or more, such as [&W 0.5] or [&W 1/2].");
            }
            return weight;
        }
        int root = tree.nodes().size() - 1;
        String last = tree.nodes().get(root).comment();
        // Where other nodes have comments too, they are support values.
        return PHYLIP.matcher(last).matches()
                        && tree.nodes().subList(0, root).stream()
                                .allMatch(node -> node.comment().isEmpty())
                ? Numbers.parse(last)
                : 1;
    }

    private static double number(String text) {
        return Numbers.isNumber(text) ? Double.parseDouble(text) : Double.NaN;
    }
}
