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

/** Newick, with or without PAML's first line, which counts the taxa and the trees. */
@Component
public final class NewickFormat implements TreeFormat {
    private static final Pattern START = Pattern.compile("[\\s\\d\\h]*+(?:\\[[^\\]]*+\\]\\s*+)*+\\(");

    @Override
    public String name() {
        return "Newick";
    }

    @Override
    public String description() {
        return "Trees in Newick, with MCMCTree's header and calibration labels.";
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort) {
        TornRecords lines = new TornRecords(text, TornRecords.Layout.NEWICK);
        Tokenizer in = new Tokenizer(file, lines);
        in.peek();
        Location header = in.here();
        long taxa = count(in, -1);
        long trees = count(in, -1);
        long declared = taxa < 0 ? Long.MAX_VALUE : Math.max(1, trees);
        // PAML reads no further than its header says, and its users keep notes below "//".
        boolean going = true;
        for (long read = 0;
                going && read < declared && (read == 0 || (in.peek() != Tokenizer.END && in.peek() != '/'));
                read++) {
            going = false;
            List<Tree> next = new ArrayList<>();
            boolean first = read == 0;
            in.tolerateCut(() -> next.add(NewickParser.parse(in, UnaryOperator.identity(), first)), cutShort);
            for (Tree tree : next) {
                if (taxa >= 0 && trees < 0 && tree.taxa().size() != taxa) {
                    // In PAML's older files, one number alone counts the trees.
                    declared = taxa;
                } else if (taxa >= 0 && tree.taxa().size() != taxa) {
                    throw header.error(
                            "The header says " + taxa + " taxa, but the tree has "
                                    + tree.taxa().size() + ".",
                            "Correct the header or the tree.");
                }
                lines.report(file, in.line(), cutShort);
                going = consumer.test(tree);
            }
        }
    }

    private static long count(Tokenizer in, long absent) {
        if (in.peek() < '0' || in.peek() > '9') {
            return absent;
        }
        String word = in.word("(");
        return in.here().blame(() -> Numbers.parseWhole(word, 1, Integer.MAX_VALUE));
    }
}
