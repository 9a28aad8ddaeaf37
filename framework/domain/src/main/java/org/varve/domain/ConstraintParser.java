package org.varve.domain;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.text.NexusWriter;
import org.varve.text.Spelling;

/** Reads the one language of constraints: {@code clade(A B, floating=X)}, joined by not, and, or, and parentheses. */
public final class ConstraintParser {
    private static final String EXAMPLE =
            "Write it like: clade(Homo Pan) and not clade('Pan troglodytes' Gorilla, floating=Pongo)";
    private static final Pattern FLOATING = Pattern.compile("(?i)floating\\s*=");
    private static final int DEEPEST = 100;

    private final String text;
    private final CladeNames names;
    private int at;

    private ConstraintParser(String text, CladeNames names) {
        this.text = text;
        this.names = names;
    }

    public static Constraint parse(String text, CladeNames names) {
        ConstraintParser parser = new ConstraintParser(text, names);
        Constraint constraint = parser.any(0);
        if (!text.substring(parser.at).isBlank()) {
            throw parser.expected("'and' or 'or'");
        }
        return constraint;
    }

    /** A clade of taxa that the user did not list. */
    public static Constraint.Clade clade(BitSet members, BitSet floating, Taxa taxa) {
        Function<BitSet, String> listed =
                some -> taxa.names(some).stream().map(NexusWriter::quote).collect(Collectors.joining(" "));
        return new Constraint.Clade(
                members,
                floating,
                "clade(" + listed.apply(members) + (floating.isEmpty() ? "" : ", floating=" + listed.apply(floating))
                        + ")");
    }

    private Constraint any(int depth) {
        List<Constraint> sides = new ArrayList<>();
        do {
            List<Constraint> parts = new ArrayList<>();
            do {
                parts.add(operand(depth));
            } while (accept("and"));
            sides.add(parts.size() == 1 ? parts.get(0) : new Constraint.All(List.copyOf(parts)));
        } while (accept("or"));
        return sides.size() == 1 ? sides.get(0) : new Constraint.Any(List.copyOf(sides));
    }

    private Constraint operand(int depth) {
        if (depth > DEEPEST) {
            throw new InputException(
                    "The constraint is over " + DEEPEST + " levels deep.", "Remove spare parentheses and 'not's.");
        }
        if (accept("not")) {
            return new Constraint.Not(operand(depth + 1));
        }
        if (accept("(")) {
            Constraint inner = any(depth + 1);
            if (!accept(")")) {
                throw expected("')'");
            }
            return inner;
        }
        if (!accept("clade") || !accept("(")) {
            throw expected("clade(...)");
        }
        return clade();
    }

    private Constraint clade() {
        int start = at;
        int membersEnd = -1;
        int floatingStart = -1;
        for (; at < text.length() && text.charAt(at) != ')'; at++) {
            char c = text.charAt(at);
            if (at > start && " \t\n,;=".indexOf(text.charAt(at - 1)) < 0) {
                continue;
            }
            Matcher keyword = FLOATING.matcher(text).region(at, text.length());
            if (c == '\'' || c == '"') {
                skipQuoted(c);
            } else if (membersEnd < 0 && keyword.lookingAt()) {
                membersEnd = at;
                floatingStart = keyword.end();
            }
        }
        if (at >= text.length()) {
            throw expected("')'");
        }
        String written = "clade(" + text.substring(start, at++).strip() + ")";
        String owner = "The constraint " + Spelling.quote(written);
        BitSet members = names.resolve(text.substring(start, membersEnd < 0 ? at - 1 : membersEnd), owner);
        BitSet floating = membersEnd < 0 ? new BitSet() : names.resolve(text.substring(floatingStart, at - 1), owner);
        members.andNot(floating);
        if (members.isEmpty() || (membersEnd >= 0 && floating.isEmpty())) {
            throw new InputException(
                    owner + (members.isEmpty() ? " has no member that does not float." : " names no floating taxon."),
                    EXAMPLE);
        }
        return new Constraint.Clade(members, floating, written);
    }

    /** Stops on the closing mark. Inside, the mark is written twice. */
    private void skipQuoted(char mark) {
        do {
            at = text.indexOf(mark, at + 1);
            if (at < 0) {
                throw new InputException("A quotation mark in " + Spelling.quote(text) + " is not closed.", EXAMPLE);
            }
        } while (at + 1 < text.length() && text.charAt(at + 1) == mark && ++at > 0);
    }

    private boolean accept(String token) {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        int end = at + token.length();
        boolean found = text.regionMatches(true, at, token, 0, token.length())
                && !(token.length() > 1 && end < text.length() && Character.isJavaIdentifierPart(text.charAt(end)));
        at = found ? end : at;
        return found;
    }

    private InputException expected(String wanted) {
        String rest = text.substring(Math.min(at, text.length())).strip();
        return new InputException(
                "The constraint " + Spelling.quote(text) + (rest.isEmpty() ? " ends" : " has " + Spelling.quote(rest))
                        + " where " + wanted + " should be.",
                EXAMPLE);
    }
}
