package org.varve.inference.likelihood;

import java.util.Arrays;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;

/** The exact likelihood from the kernels for whole trees, on any topology. A move on it is judged in one stage. */
public record WholeTrees(ExactLikelihood exact) implements Likelihood {
    @Override
    public double rise(ChainState state, Reach reach) {
        Draw draw = state.draw(0, 0, 0);
        double rise = 0;
        for (int partition = 0; partition < state.logLikelihoods.length; partition++) {
            if (reach.covers(partition, state.model.partitions().get(partition))) {
                rise += state.journal.replace(state.logLikelihoods, partition, exact.of(partition, draw));
            }
        }
        return rise;
    }

    @Override
    public double value(ChainState state) {
        return Arrays.stream(state.logLikelihoods).sum();
    }

    @Override
    public void refresh(ChainState state) {
        rise(state, Reach.ALL);
        state.journal.commit();
    }

    @Override
    public boolean isCostly() {
        return false;
    }
}
