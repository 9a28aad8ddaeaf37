package org.varve.api.sampling;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.Provider;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;

/** Samples a posterior. */
public interface Sampler extends Provider {
    /**
     * What earlier work can spare {@link #prepare}.
     *
     * @param fit of any model with the same sequences, topology, substitution model and clocks
     * @param search of the same model and seed
     */
    record Saved(@Nullable Snapshot fit, @Nullable Snapshot search) {
        public static final Saved NOTHING = new Saved(null, null);
    }

    /**
     * Does the work that all chains share: it looks for the posterior's peaks, and fits the likelihood's shape.
     *
     * @param backend null if the model needs none
     * @param keep is given unfinished work now and then, from any thread
     * @param progress is called about once a second, and may stop the work by an exception
     */
    Chains prepare(
            Model model,
            @Nullable LikelihoodBackend backend,
            long seed,
            Saved earlier,
            Consumer<Saved> keep,
            Consumer<String> progress);

    /** The same, for work that is not saved. */
    default Chains prepare(Model model, @Nullable LikelihoodBackend backend, long seed, Consumer<String> progress) {
        return prepare(model, backend, seed, Saved.NOTHING, unfinished -> {}, progress);
    }

    /** Opens the chains of one model. */
    interface Chains {
        /** Opens a chain at its start, or where its snapshot left it. Chains with other indices have other random streams. */
        Chain open(Target target, long index, @Nullable Snapshot snapshot);

        Peaks peaks();

        Saved saved();

        Target.Reference reference(List<Draw> posterior);

        /**
         * A way to the marginal likelihood that spares most exact likelihoods; empty if the model has none.
         *
         * @param settled the snapshot of a chain on the posterior
         * @param posterior some draws from it
         * @param proceed is called often, and may stop the work by an exception
         */
        default Optional<Route> route(Snapshot settled, List<Draw> posterior, Runnable proceed) {
            return Optional.empty();
        }
    }
}
