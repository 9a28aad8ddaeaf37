package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Multiplies some ages by e^δ. Either the rates stay, or the lengths do and the likelihood with them. Parameters that
 * have a dimension of time can go along. See "Scaling ages" in docs/methods.md.
 */
record Scaling(Nodes nodes, boolean keepsRates, Direction along) implements Move {
    /** Picks the owners of the ages. The pick must not depend on anything that the scaling changes. */
    interface Nodes {
        int[] pick(ChainState state, RandomGenerator random);
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        return scale(state, nodes.pick(state, random), step);
    }

    double scale(ChainState state, int[] owners, double step) {
        double factor = Math.exp(step);
        int count = 0;
        for (int owner : owners) {
            if (!state.tips.isPinned(owner)) {
                state.setAge(owner, state.ages[owner] * factor);
                count++;
            }
        }
        return state.deriveDurations(keepsRates) && along.follow(state, step) ? count * step : REJECT;
    }

    /** Multiplies the height of every split above the oldest tip below it. Lengths that are free stay. */
    static Move aboveTips(Direction along, int nodes) {
        double[] floors = new double[nodes];
        return (state, step, random) -> {
            MutableTree tree = state.tree;
            double factor = Math.exp(step);
            int count = 0;
            for (int node : tree.order) {
                floors[node] = tree.isTip(node)
                        ? state.ages[node]
                        : Math.max(floors[tree.left[node]], floors[tree.right[node]]);
                if (!tree.isTip(node) && !state.tips.isPinned(node)) {
                    state.setAge(node, floors[node] + (state.ages[node] - floors[node]) * factor);
                    count++;
                }
            }
            return state.deriveDurations(false) && along.follow(state, step) ? count * step : REJECT;
        };
    }

    /** One node's step in the log odds of its place between its bounds or, for the root, in the log of its gap. */
    static Move.Local oneAge(boolean keepsRates) {
        return (state, owner, step) -> {
            MutableTree tree = state.tree;
            if (tree.isTip(owner) || state.tips.isPinned(owner) || state.placement.owners[owner] != owner) {
                return SKIP;
            }
            double floor = 0;
            double ceiling = Double.POSITIVE_INFINITY;
            int node = owner;
            do {
                floor = Math.max(floor, state.floor(node));
                ceiling = node == tree.root() ? ceiling : Math.min(ceiling, state.ages[tree.parent[node]]);
                node = state.placement.nextTied[node];
            } while (node != owner);
            double rise = state.ages[owner] - floor;
            double factor = Math.exp(step);
            double shrink =
                    owner == tree.root() ? 1 : (ceiling - floor) / (rise * factor + (ceiling - state.ages[owner]));
            state.setAge(owner, floor + rise * factor * shrink);
            return state.deriveDurations(keepsRates) ? step + 2 * Math.log(shrink) : REJECT;
        };
    }
}
