package org.varve.api.model;

/** A log density of ordered ages: one term per internal node, plus a coupling term. It serves one thread. */
public interface AgeDensity {
    /** The density whose terms are all 0, with or without sampled ancestors. */
    static AgeDensity flat(boolean ancestors) {
        return ancestors ? FlatAges.WITH_ANCESTORS : FlatAges.WITHOUT_ANCESTORS;
    }

    /** The term of an internal node that is not the root. */
    double nodeTerm(double age);

    /** The root's term, with everything that depends on no age. */
    double rootTerm(double age);

    /** The term of a fossil or a dated sequence that is no sampled ancestor. */
    default double tipTerm(double age) {
        return 0;
    }

    /** The term of a sampled ancestor, together with the node at which it lies. */
    default double ancestorTerm(double age) {
        return Double.NEGATIVE_INFINITY;
    }

    /** In place of {@link #rootTerm} and {@link #ancestorTerm}, where a fossil is the ancestor of all other tips. */
    default double ancestralRootTerm(double age) {
        return Double.NEGATIVE_INFINITY;
    }

    /** Whether every term depends on the age of the youngest split or fossil, which {@link #givenYoungest} must then be told. */
    default boolean dependsOnYoungest() {
        return false;
    }

    default AgeDensity givenYoungest(double age) {
        return this;
    }

    /** Whether there is a coupling term. Without one, the prior is a Markov field on the tree. */
    default boolean isCoupled() {
        return false;
    }

    /** The part that is no sum over nodes. Ages are indexed by node. */
    default double coupling(double[] ages) {
        return 0;
    }

    /**
     * The coupling, where no age has changed since the last call of either method but perhaps those of the first {@code count}
     * of these nodes. They may be any nodes, and may repeat.
     */
    default double coupling(double[] ages, int[] changed, int count) {
        return coupling(ages);
    }

    /**
     * Adds the coupling's derivatives by the ages, with any step in it spread over a blur on each side of the age that takes it. All are by node.
     * They only guide proposals, so a rough answer, or none, costs nothing but speed.
     */
    default void addCouplingSlopes(double[] ages, double[] blurs, double[] slopes) {}

    /** @deprecated The sampler calls {@link #coupling(double[], int[], int)}, which serves moves of several nodes too. */
    @Deprecated
    default double couplingAfter(double[] ages, int node, double oldAge, double before) {
        return coupling(ages);
    }
}
