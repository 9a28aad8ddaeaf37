package org.varve.api.format;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.varve.api.Source;
import org.varve.phylo.Subset;

/** A format for files that divide an alignment's sites. */
public interface PartitionFormat extends Format {
    /**
     * Reads the parts, in the file's order. One that spans several alignments comes once for each, under the same name.
     *
     * @param columns the length of the alignment that a part names, or for an empty name that of the only one
     * @param notices told of anything in the file that is not used
     */
    List<Subset> read(Source source, ToIntFunction<String> columns, Consumer<String> notices);
}
