package org.varve.inference.trees;

/** The density of a state's branches. Every permitted topology has the same weight. It serves one thread. */
interface BranchPrior {
    /** Derives what depends on the topology alone. False if the prior forbids it. */
    default boolean place(TreeState state) {
        return true;
    }

    /** Adds to the state's log prior and log Jacobian, and derives any lengths that are not free. */
    void addTo(TreeState state);
}
