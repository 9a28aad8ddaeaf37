package org.varve.inference.trees;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.TreeDraw;
import org.varve.api.sampling.TreeSampler;

/** The sampler of topologies with their branches and parameters. */
@Component
public final class TopologySampler implements TreeSampler {
    @Override
    public String name() {
        return "topologies";
    }

    @Override
    public String description() {
        return "Guided NNI and SPR moves on kept partials, with heated chains.";
    }

    @Override
    public TreeChain open(
            TreeModel model,
            Target target,
            @Nullable LikelihoodBackend backend,
            long seed,
            @Nullable Snapshot snapshot) {
        return new CoupledChain(model, target, backend, seed, snapshot);
    }

    @Override
    public Reference fit(TreeModel model, List<TreeDraw> posterior, long seed) {
        return new FittedReference(model, posterior, seed);
    }
}
