package org.varve.api.model;

/** A log density of ordered ages: one term per internal node, plus a coupling term. It serves one thread. */
public interface AgeDensity {
    /** The term of an internal node that is not the root. */
    double nodeTerm(double age);

    /** The root's term, with everything that depends on no age. */
    double rootTerm(double age);

    /** Whether there is a coupling term. Without one, the prior is a Markov field on the tree. */
    default boolean isCoupled() {
        return false;
    }

    /** The part that is no sum over nodes. Ages are indexed by node. */
    default double coupling(double[] ages) {
        return 0;
    }

    /** The coupling after one node moved from {@code oldAge}, given its value before. */
    default double couplingAfter(double[] ages, int node, double oldAge, double before) {
        return coupling(ages);
    }
}
