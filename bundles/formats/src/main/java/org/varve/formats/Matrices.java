package org.varve.formats;

import java.util.List;
import java.util.function.Consumer;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.phylo.Alignment;

/** Chooses among the matrices of a file that may hold several, of any kind. */
final class Matrices {
    private Matrices() {}

    /** The first {@code most} alignments. The refusals of the other matrices count only if there is no alignment. */
    static List<Alignment> chosen(
            Source source,
            List<Alignment> alignments,
            List<InputException> others,
            int most,
            Consumer<String> notices) {
        if (alignments.isEmpty()) {
            throw others.isEmpty()
                    ? source.location().error("The file holds no matrix.", "Give a file with a block of characters.")
                    : others.get(0);
        }
        others.forEach(other -> notices.accept(
                other.location().orElse(source.location()) + ": this matrix is not used. " + other.fault()));
        if (alignments.size() > most) {
            notices.accept(source.name() + ": the file goes on after matrix " + most + ", and the rest is not used.");
        }
        return alignments.subList(0, Math.min(most, alignments.size()));
    }
}
