package org.varve.api.sampling;

/** One chain on a fixed topology. Its states depend on its seed and on its count of iterations, not on how calls divide them. */
public interface Chain extends Walk<Draw> {
    /** The exact log likelihood of the current state, for a model whose chain runs on an approximation. */
    double exactLogLikelihood();
}
