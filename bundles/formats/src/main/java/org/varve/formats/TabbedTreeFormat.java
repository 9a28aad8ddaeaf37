package org.varve.formats;

import java.io.Reader;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;

/** RevBayes's tree log: a tab-separated table with a Newick tree in its last column. */
@Component
public final class TabbedTreeFormat implements TreeFormat {
    private static final Pattern START =
            Pattern.compile("(?:#[^\\n]*+\\n)*+[A-Za-z]\\w*+\\t[^\\n(]*+\\n[-+\\w.\\t]*+(?:\\[[^\\]]*+\\])?+\\(");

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
        Tokenizer in = new Tokenizer(file, text);
        while (in.peek() == '#') {
            skipLine(in);
        }
        skipLine(in);
        in.tolerateCut(
                () -> {
                    for (boolean going = true; going && in.peek() != Tokenizer.END; skipLine(in)) {
                        while (in.peekInLine() != '(') {
                            if (in.peekInLine() == '\n' || in.peekInLine() == Tokenizer.END) {
                                throw in.here().error("The row has no tree.", "Remove the row, or restore it.");
                            }
                            in.word("(");
                        }
                        Tree tree = NewickParser.parse(in, UnaryOperator.identity(), false);
                        going = in.outsideReader(() -> consumer.test(tree));
                    }
                },
                cutShort);
    }

    private static void skipLine(Tokenizer in) {
        while (in.peekRaw() != '\n' && in.peekRaw() != '\r' && in.peekRaw() != Tokenizer.END) {
            in.take();
        }
        in.take();
    }
}
