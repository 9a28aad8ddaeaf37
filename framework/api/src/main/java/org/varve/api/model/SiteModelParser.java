package org.varve.api.model;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** Reads IQ-TREE's notation, with whichever substitution models are installed. */
public interface SiteModelParser extends Provider {
    /** Gives a declared parameter its name in the model and, unless the notation fixed it, its prior. */
    interface Binder {
        ModelParameter bind(ParameterDeclaration declaration, double @Nullable [] fixed);

        /** The folder against which the path of a user's matrix is resolved. */
        default Path folder() {
            return Path.of("");
        }

        /** Each pattern's posterior mean frequencies under the mixture of this notation. */
        default List<double[]> siteProfiles(String mixture) {
            throw new InputException(
                    "+PMSF takes its profiles from an alignment, and there is none.",
                    "Use the mixture itself: " + mixture + ".");
        }
    }

    /** The papers that a report cites for a notation, besides those of its provider. */
    default List<Citation> citations(String notation) {
        return List.of();
    }

    /** The alphabet that a notation's model is for. */
    Alphabet alphabet(String notation, Job job);

    SiteModel parse(String notation, SitePatterns patterns, Binder binder, Job job);
}
