package org.varve.api.model;

import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** Reads IQ-TREE's notation, with whichever substitution models are installed. */
public interface SiteModelParser extends Provider {
    /** Gives a declared parameter its name in the model and, unless the notation fixed it, its prior. */
    interface Binder {
        ModelParameter bind(ParameterDeclaration declaration, double @Nullable [] fixed);
    }

    /** The alphabet that a notation's model is for. */
    Alphabet alphabet(String notation, Job job);

    SiteModel parse(String notation, SitePatterns patterns, Binder binder, Job job);
}
