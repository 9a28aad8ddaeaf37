package org.varve.setup.draft;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** A tree that stands within another program's file. */
public final class Newick {
    private static final Pattern TOKEN = Pattern.compile(":[^(),;\\[]*+|[(),]|'[^']*+'|\"[^\"]*+\"|[^\\s(),:;\\[]++");

    private Newick() {}

    private static List<String> tokens(String text) {
        return TOKEN.matcher(text.replaceAll("\\[[^\\]]*+]", ""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** The topology alone, with each tip's label turned into its taxon. */
    public static String topology(String text, UnaryOperator<String> taxon) {
        StringBuilder tree = new StringBuilder();
        String last = "";
        for (String token : tokens(text)) {
            if (token.matches("[(),]")) {
                tree.append(token);
            } else if (isLabel(last, token)) {
                tree.append(NexusWriter.quote(taxon.apply(unquoted(token))));
            }
            last = token;
        }
        return tree + ";\n";
    }

    /** The labels of the tips below each inner node. */
    public static List<List<String>> clades(String text) {
        List<List<String>> clades = new ArrayList<>();
        Deque<List<String>> open = new ArrayDeque<>();
        String last = "";
        for (String token : tokens(text)) {
            if (token.equals("(")) {
                open.push(new ArrayList<>());
            } else if (token.equals(")") && !open.isEmpty()) {
                clades.add(open.pop());
            } else if (isLabel(last, token)) {
                open.forEach(clade -> clade.add(unquoted(token)));
            }
            last = token;
        }
        return clades;
    }

    private static boolean isLabel(String last, String token) {
        return last.matches("[(,]") && !token.matches("[(),]|:.*");
    }

    private static String unquoted(String label) {
        return label.replaceAll("^['\"]|['\"]$", "");
    }

    /** Whether the tips are equally far from the root, but for rounding. */
    public static boolean isLevel(String text) {
        // Read backwards, a branch's length comes before its subtree.
        List<String> tokens = new ArrayList<>(tokens(text));
        Collections.reverse(tokens);
        Deque<Double> depths = new ArrayDeque<>();
        List<Double> tips = new ArrayList<>();
        double length = 0;
        String later = "";
        for (String token : tokens) {
            double depth = Objects.requireNonNullElse(depths.peek(), 0.0) + length;
            if (token.startsWith(":")) {
                length = Numbers.parse(token.substring(1));
            } else if (token.matches("[(),]")) {
                if (token.equals(")")) {
                    depths.push(depth);
                } else if (!later.equals("(")) {
                    tips.add(depth);
                }
                if (token.equals("(")) {
                    depths.poll();
                }
                length = 0;
            }
            later = token;
        }
        return tips.isEmpty() || Collections.min(tips) >= Collections.max(tips) * (1 - 1e-4);
    }
}
