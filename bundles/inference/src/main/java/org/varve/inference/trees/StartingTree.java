package org.varve.inference.trees;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.model.Branches;
import org.varve.api.model.TreeModel;
import org.varve.inference.state.StartingAges;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;

/** A random state that the constraints and the prior allow. */
final class StartingTree {
    private static final int ATTEMPTS = 100;
    private static final double SHORT_BRANCH = 0.02;

    private StartingTree() {}

    static TreeState draw(Posterior posterior, RandomGenerator random) {
        TreeModel model = posterior.model;
        TreeState state = new TreeState(model, posterior.space);
        System.arraycopy(posterior.space.typicalCoordinates(), 0, state.coordinates, 0, state.coordinates.length);
        IntStream.range(0, posterior.space.count()).forEach(parameter -> posterior.update(state, parameter));
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Topology topology = model.permitted(Constraint.none(), random).orElse(model.example());
            state.setTopology(topology);
            if (model.branches() instanceof Branches.Dated dated) {
                System.arraycopy(StartingAges.draw(dated.on(topology), random), 0, state.ages, 0, state.nodes());
                for (int clock = 0; clock < state.lengths.length; clock++) {
                    for (int node = 0; node < topology.root(); node++) {
                        state.lengths[clock][node] =
                                ((DatedPrior) posterior.branches).meanRate(state, clock) * state.duration(node);
                    }
                }
            } else {
                state.hangFrom(0);
                Arrays.setAll(state.lengths[0], node -> node == 0 ? 0 : length(model.branches(), random));
            }
            if (posterior.refresh(state)) {
                return state;
            }
        }
        throw new InputException(
                "No starting tree was found to which the prior gives any density.",
                "Check that the priors on the branches allow lengths above 0.");
    }

    private static double length(Branches branches, RandomGenerator random) {
        double length = SHORT_BRANCH * random.nextDouble(0.5, 1.5);
        if (branches instanceof Branches.Independent each
                && !Double.isFinite(each.density().logDensity(length))) {
            double below = each.density().cdf(0);
            return each.density().quantile(below + (1 - below) * random.nextDouble(0.1, 0.9));
        }
        return length;
    }
}
