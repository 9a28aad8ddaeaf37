package org.varve.formats;

import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** RevBayes's tree log: a tab-separated table with a Newick tree in one column. */
@Component
public final class TabbedTreeFormat implements TreeFormat {
    private static final Pattern START = Pattern.compile(
            "\\s*+(?:#[^\\n]*+\\n\\s*+)*+[A-Za-z][\\w.\\[\\]]*+(?:\\t[^\\n(]*+)?+\\n\\s*+(?:[^\\t\\n(\\[]*+\\t)*+(?:\\[[^\\]]*+\\]\\s*+)?+\\(");

    @Override
    public String name() {
        return "RevBayes";
    }

    @Override
    public String description() {
        return "Trees in a column of a tab-separated log.";
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort) {
        TornRecords lines = new TornRecords(text, TornRecords.Layout.TABBED);
        Tokenizer in = new Tokenizer(file, lines);
        while (in.peek() == '#') {
            restOfLine(in);
        }
        List<String> header = List.of(restOfLine(in).strip().split("\t", -1));
        in.tolerateCut(
                () -> {
                    for (boolean going = true; going && in.peek() != Tokenizer.END; ) {
                        Tree tree = readRow(in, header);
                        Location row = in.here();
                        String rest = restOfLine(in);
                        going = in.outsideReader(() -> {
                            if (rest.contains("(") && rest.contains(";")) {
                                throw row.error(
                                        "The row has more than one tree.",
                                        "Keep the one column of trees that is meant, for instance with 'cut -f'.");
                            }
                            lines.report(file, row.line(), cutShort);
                            return consumer.test(tree);
                        });
                    }
                },
                cutShort);
    }

    private static Tree readRow(Tokenizer in, List<String> header) {
        List<String> cells = new ArrayList<>();
        while (in.peekInLine() != '(') {
            if (in.peekInLine() == '\n' || in.peekInLine() == Tokenizer.END) {
                throw in.here().error("The row has no tree.", "Remove the row, or restore it.");
            }
            cells.add(in.word("("));
        }
        int replicate = header.indexOf("Replicate_ID");
        return NewickParser.parse(in, UnaryOperator.identity(), false)
                .from(new Tree.Origin(
                        !cells.isEmpty() && Numbers.isNumber(cells.get(0)) ? Numbers.parse(cells.get(0)) : Double.NaN,
                        replicate >= 0 && replicate < cells.size() ? cells.get(replicate) : ""));
    }

    private static String restOfLine(Tokenizer in) {
        StringBuilder rest = new StringBuilder();
        for (int c = in.take(); c != '\n' && c != Tokenizer.END; c = in.take()) {
            rest.append((char) c);
        }
        return rest.toString();
    }
}
