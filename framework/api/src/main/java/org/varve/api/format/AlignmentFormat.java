package org.varve.api.format;

import java.util.List;
import java.util.function.Consumer;
import org.varve.api.Source;
import org.varve.phylo.Alignment;

/** A format for aligned sequences. */
public interface AlignmentFormat extends Format {
    /**
     * Reads a file's alignments: one, or one per locus.
     *
     * @param most how many to read at most
     * @param notices told of anything in the file that is not used
     */
    List<Alignment> read(Source source, int most, Consumer<String> notices);
}
