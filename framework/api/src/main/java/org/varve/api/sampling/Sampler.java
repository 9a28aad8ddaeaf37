package org.varve.api.sampling;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.Provider;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.DatingModel;

/** Samples a posterior. */
public interface Sampler extends Provider {
    /**
     * Does the work that all chains share.
     *
     * @param backend null if the model needs none
     * @param earlier what {@link Chains#snapshot} gave for the same model and seed, to skip the work
     */
    Chains prepare(
            DatingModel model,
            @Nullable LikelihoodBackend backend,
            long seed,
            @Nullable Snapshot earlier,
            Consumer<String> progress);

    /** Opens the chains of one run. */
    interface Chains {
        /** Opens a chain at its start, or where its snapshot left it. */
        Chain open(int index, @Nullable Snapshot snapshot);

        Snapshot snapshot();
    }
}
