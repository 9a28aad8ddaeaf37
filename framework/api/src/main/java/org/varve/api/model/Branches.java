package org.varve.api.model;

import org.jspecify.annotations.Nullable;
import org.varve.api.density.Density;

/** The prior on a tree's branches, whatever its topology. */
public sealed interface Branches {
    /** Unrooted, with the same density on every length. */
    record Independent(Density density, String text) implements Branches {}

    /**
     * Unrooted, with a gamma density on the tree's length and a Dirichlet on the branches' shares (Rannala et al. 2012).
     *
     * @param ratio an internal branch's concentration over a tip's
     */
    record GammaDirichlet(double shape, double rate, double concentration, double ratio, String text)
            implements Branches {}

    /**
     * Rooted, with ages.
     *
     * @param clocks null when there are no sequences
     */
    record Dated(Chronology chronology, @Nullable Clocks clocks) implements Branches {}
}
