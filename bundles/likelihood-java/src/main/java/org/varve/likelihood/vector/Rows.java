package org.varve.likelihood.vector;

/** Where some consecutive rows of {@link StateLanes} start. */
class Rows {
    double[] array = {};
    int at;

    final Rows set(double[] array, int at) {
        this.array = array;
        this.at = at;
        return this;
    }
}
