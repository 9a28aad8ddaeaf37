package org.varve.inference;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.DatingModel;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;

/** The sampler of ages, rates and parameters on one topology. */
@Component
public final class FixedTopologySampler implements Sampler {
    @Override
    public String name() {
        return "fixed-topology";
    }

    @Override
    public String description() {
        return "Moves ages without the likelihood, and lengths on a surrogate that the exact likelihood corrects.";
    }

    @Override
    public Chains prepare(
            DatingModel model,
            @Nullable LikelihoodBackend backend,
            long seed,
            @Nullable Snapshot earlier,
            Consumer<String> progress) {
        Groundwork groundwork =
                earlier == null ? Groundwork.lay(model, backend, seed, progress) : Groundwork.load(model, earlier);
        return new Chains() {
            @Override
            public Chain open(int index, @Nullable Snapshot snapshot) {
                return new TimeTreeChain(groundwork, backend, seed, index, snapshot);
            }

            @Override
            public Snapshot snapshot() {
                return groundwork.save();
            }
        };
    }
}
