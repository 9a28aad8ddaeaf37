package org.varve.api.model;

/** See {@link AgeDensity#flat}. */
record FlatAges(double ofAncestor) implements AgeDensity {
    static final AgeDensity WITH_ANCESTORS = new FlatAges(0);
    static final AgeDensity WITHOUT_ANCESTORS = new FlatAges(Double.NEGATIVE_INFINITY);

    @Override
    public double nodeTerm(double age) {
        return 0;
    }

    @Override
    public double rootTerm(double age) {
        return 0;
    }

    @Override
    public double ancestorTerm(double age) {
        return ofAncestor;
    }

    @Override
    public double ancestralRootTerm(double age) {
        return ofAncestor;
    }
}
