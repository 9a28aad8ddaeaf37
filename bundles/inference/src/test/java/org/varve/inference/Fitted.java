package org.varve.inference;

import org.varve.api.model.Model;
import org.varve.inference.chain.Recipe;
import org.varve.likelihood.vector.VectorBackend;

/** For tests of a chain's parts. */
public final class Fitted {
    private Fitted() {}

    /** With the expansions and the typical state that a run with the seed 1 has. */
    public static Recipe recipe(Model model) {
        return SurrogateFit.load(
                new Recipe(model, new VectorBackend()),
                new PosteriorSampler()
                        .prepare(model, new VectorBackend(), 1, progress -> {})
                        .saved()
                        .fit());
    }
}
