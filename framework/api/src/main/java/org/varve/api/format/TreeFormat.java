package org.varve.api.format;

import java.util.List;
import org.varve.api.Source;
import org.varve.phylo.Tree;

/** A format for trees. */
public interface TreeFormat extends Format {
    /** Reads the file's trees: at least one, and at most {@code most}. */
    List<Tree> read(Source source, int most);
}
