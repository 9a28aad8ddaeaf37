package org.varve.api.format;

import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.phylo.Tree;

/** A format for trees. */
public interface TreeFormat extends Format {
    /**
     * Passes on a file's trees one by one, for as long as the consumer returns true.
     *
     * @param cutShort told of each record that breaks off, after the complete ones before it have been passed on
     */
    void stream(String file, Reader text, Predicate<Tree> consumer, Consumer<InputException> cutShort);

    /** Reads the trees of a file that must be whole: at least one, and at most {@code most}. */
    default List<Tree> read(Source source, int most) {
        List<Tree> trees = new ArrayList<>();
        stream(
                source.name(),
                new StringReader(source.text()),
                tree -> trees.add(tree) && trees.size() < most,
                fault -> {
                    throw fault;
                });
        if (trees.isEmpty()) {
            throw source.location().error("The file holds no tree.", "Give Newick, or NEXUS with a trees block.");
        }
        return trees;
    }
}
