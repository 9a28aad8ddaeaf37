package org.varve.formats;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.varve.host.Limits;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.Spelling;

/** Parses one Newick tree without recursion, so that its depth has no limit. */
final class NewickParser {
    private static final String PUNCTUATION = "(),:;]";
    private static final String AFTER_LENGTH = PUNCTUATION + "'\"#[";

    /** What only a calibration or a tie has, and no name. */
    private static final Pattern CALIBRATION = Pattern.compile("[<>@#]\\s*\\.?\\d|[({]\\s*[-.\\d]");

    private final Tokenizer in;
    private final UnaryOperator<String> translation;
    private final List<Tree.Waypoint> waypoints = new ArrayList<>();
    private final List<Tree.Node> nodes = new ArrayList<>(256);
    private final Set<String> tips = new HashSet<>(512);

    private NewickParser(Tokenizer in, UnaryOperator<String> translation) {
        this.in = in;
        this.translation = translation;
    }

    /** A tree that was typed by hand may lack its last semicolon; in a sample, that means that it was cut. */
    static Tree parse(Tokenizer in, UnaryOperator<String> translation, boolean mayLackSemicolon) {
        return new NewickParser(in, translation).tree(mayLackSemicolon);
    }

    private Tree tree(boolean mayLackSemicolon) {
        Deque<List<Integer>> open = new ArrayDeque<>();
        if (in.peek() != '(') {
            throw in.unexpected("'(' at the start of a tree");
        }
        String comment = in.takeComments();
        do {
            while (in.accept('(')) {
                open.push(new ArrayList<>(2));
            }
            addNode(List.of());
            while (!open.isEmpty()) {
                open.element().add(nodes.size() - 1);
                if (in.accept(',')) {
                    break;
                }
                in.expect(')', "or ',' (" + open.size() + " of the tree's parentheses are still open)");
                addNode(open.pop());
            }
        } while (!open.isEmpty());
        if (!mayLackSemicolon || in.peek() != Tokenizer.END) {
            in.expect(';', "after the tree (its parentheses are all closed)");
        }
        if (tips.size() < 2) {
            throw in.here().error("The tree has only one tip.", "Give a tree with two or more.");
        }
        return new Tree(nodes, comment, waypoints, Tree.Origin.UNKNOWN);
    }

    private void addNode(List<Integer> children) {
        in.takeComments();
        int line = in.line();
        String label = label(children.isEmpty());
        double length = Double.NaN;
        if (in.accept(':')) {
            if (in.peek() == '{') {
                throw in.here()
                        .error(
                                "The branches hold a character's history (SIMMAP), not lengths.",
                                "Give the tree without it.");
            }
            length = in.number(AFTER_LENGTH, "a branch length after ':'");
            // MCMCTree's labels may follow the length.
            String more = children.isEmpty() ? "" : label(false);
            label = more.isEmpty() ? label : (label + " " + more).strip();
        }
        in.peek();
        if (children.isEmpty()) {
            label = tipName(label);
        }
        Tree.Node node = new Tree.Node(children, label, length, in.takeComments(), line);
        nodes.add(children.size() == 1 ? merge(nodes.remove(nodes.size() - 1), node) : node);
    }

    /** A node with one child becomes the child with a longer branch, and what it says becomes a waypoint there. */
    private Tree.Node merge(Tree.Node child, Tree.Node above) {
        // Annotations such as [&range={1,2}] belong to other programs, but FigTree keeps a label in one.
        boolean annotation = above.comment().startsWith("&") && !above.comment().contains("label=");
        if (CALIBRATION
                .matcher(above.label() + (annotation ? "" : above.comment()))
                .find()) {
            throw in.here()
                    .error(
                            "The label " + Spelling.quote(above.label() + above.comment())
                                    + " is on a node with only one child.",
                            "Remove the spare parentheses, or move the label to a node with two children.");
        }
        if (!above.label().isEmpty() || !above.comment().isEmpty()) {
            waypoints.add(new Tree.Waypoint(nodes.size(), child.length(), above.label(), above.comment(), in.line()));
        }
        double length = Double.isNaN(above.length()) ? child.length() : above.length() + child.length();
        return new Tree.Node(child.children(), child.label(), length, child.comment(), child.line());
    }

    private String tipName(String label) {
        if (label.isEmpty()) {
            throw in.unexpected("a taxon's name");
        }
        String name = in.here().blame(() -> translation.apply(label));
        if (!tips.add(Taxa.key(name))) {
            throw in.here()
                    .error("The taxon " + Spelling.quote(name) + " is in the tree twice.", "Rename or remove one.");
        }
        if (tips.size() > Limits.TAXA) {
            throw in.here().error("The tree is over the limit of " + Limits.TAXA + " taxa.", "Use fewer taxa.");
        }
        return name;
    }

    /** The words of a label, joined by spaces. On an internal node, B(1, 2) and B{1, 2} need no quotes. */
    private String label(boolean tip) {
        if (in.peek() == Tokenizer.END || PUNCTUATION.indexOf(in.peekRaw()) >= 0) {
            return "";
        }
        String first = tip ? in.word(PUNCTUATION) : "";
        if (tip && (in.peek() == Tokenizer.END || PUNCTUATION.indexOf(in.peekRaw()) >= 0)) {
            return first;
        }
        StringBuilder label = new StringBuilder(first);
        while (in.peek() != Tokenizer.END && PUNCTUATION.indexOf(in.peekRaw()) < 0) {
            String word = in.word(tip ? PUNCTUATION : PUNCTUATION + "{");
            label.append(label.isEmpty() ? "" : " ").append(word);
            if (!tip && (in.peekRaw() == '{' || (in.peekRaw() == '(' && !word.isEmpty()))) {
                appendGroup(label);
            }
        }
        return label.toString();
    }

    private void appendGroup(StringBuilder label) {
        int depth = 0;
        do {
            int c = in.peekRaw();
            if (c == Tokenizer.END || c == ';') {
                throw in.unexpected("the closing bracket of the label " + Spelling.quote(label.toString()));
            }
            depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
            label.append((char) in.take());
        } while (depth > 0);
    }
}
