package org.varve.inference.reference;

import org.varve.api.sampling.Target;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;

/** The log of a reference over the prior, at one chain's state. */
public interface ReferenceTerms {
    /** A reference that this sampler made. */
    interface Source extends Target.Reference {
        ReferenceTerms at(ChainState state, LogPrior prior);
    }

    /** Computes it from scratch. */
    double overPrior();

    /** Its value after the state's changes. {@code seen} says whether the likelihood can see them. */
    default double after(boolean seen, double before) {
        return seen ? overPrior() : before;
    }

    /**
     * Whether the reference also replaces the clock's density of the rates. That is then left out of these figures, and the prior
     * lowers its power instead: far from a clock, it is so small that a difference of two would lose every digit.
     */
    default boolean replacesRates() {
        return false;
    }
}
