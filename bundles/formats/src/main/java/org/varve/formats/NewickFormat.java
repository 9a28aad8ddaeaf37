package org.varve.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.TreeFormat;
import org.varve.phylo.Tree;
import org.varve.support.Numbers;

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
    public List<Tree> read(Source source, int most) {
        Tokenizer in = new Tokenizer(source);
        Location header = in.here();
        long taxa = count(in, -1);
        long declared = count(in, taxa < 0 ? most : 1);
        List<Tree> trees = new ArrayList<>();
        do {
            Tree tree = NewickParser.parse(in, UnaryOperator.identity());
            if (taxa >= 0 && tree.taxa().size() != taxa) {
                throw source.at(header.line())
                        .error(
                                "The header says " + taxa + " taxa, but the tree has "
                                        + tree.taxa().size() + ".",
                                "Correct the header or the tree.");
            }
            trees.add(tree);
            // PAML reads no further than its header says, and its users keep notes below "//".
        } while (trees.size() < Math.min(most, declared) && in.peek() != Tokenizer.END && in.peek() != '/');
        return trees;
    }

    private static long count(Tokenizer in, long absent) {
        if (in.peek() < '0' || in.peek() > '9') {
            return absent;
        }
        String word = in.word("(");
        return in.here().blame(() -> Numbers.parseWhole(word, 1, Integer.MAX_VALUE));
    }
}
