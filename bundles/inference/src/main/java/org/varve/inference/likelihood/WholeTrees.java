package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;

/** The exact likelihood from the kernels for whole trees, on any topology. A move on it is judged in one stage. */
public record WholeTrees(ExactLikelihood exact) implements Likelihood {
    @Override
    public double rise(ChainState state, Reach reach) {
        int[] reached = IntStream.range(0, state.logLikelihoods.length)
                .filter(partition ->
                        reach.covers(partition, state.model.partitions().get(partition)))
                .toArray();
        double[] fresh =
                state.model.hasFixedNodes() ? exact.of(reached, state) : onOwnTopology(reached, state.draw(0, 0, 0));
        double rise = 0;
        for (int i = 0; i < reached.length; i++) {
            rise += state.journal.replace(state.logLikelihoods, reached[i], fresh[i]);
        }
        return rise;
    }

    private double[] onOwnTopology(int[] partitions, Draw draw) {
        return Arrays.stream(partitions)
                .mapToDouble(partition -> exact.of(partition, draw))
                .toArray();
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
