package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Metropolis;
import org.varve.inference.state.MutableTree;

/** The choices of a subtree and of its new place. See "Choosing a regraft" in docs/methods.md. */
final class TopologyMoves {
    /** A place that costs more extra changes than this is seldom worth a likelihood. */
    private static final int FREE_CHANGES = 3;

    private static final double SCREEN = 0.5;
    private static final double[] GUIDANCE = {0.3, 0.7, 1.5};

    final @Nullable Parsimony parsimony;
    private final int[] costs;
    private final double[] weights;

    TopologyMoves(Model model, List<Partition> guiding) {
        parsimony = guiding.isEmpty() ? null : new Parsimony(guiding, model.tips());
        costs = new int[2 * model.tips() - 1];
        weights = new double[costs.length];
    }

    /**
     * SPR to a place that is drawn by its parsimony (Zhang et al. 2020). The tree without the subtree is the same before
     * and after, so one set of weights gives both directions. A costly place is first screened without the likelihood,
     * and the ratio makes up for that (Christen and Fox 2005).
     */
    double guided(ChainState state, int subtree, Regraft.Rule rule, RandomGenerator random) {
        if (!Regraft.isMobile(state, subtree)) {
            return Move.SKIP;
        }
        weigh(state, subtree, random);
        int sibling = state.tree.sibling(subtree);
        double back = weights[sibling];
        weights[sibling] = 0;
        double forward = total(-1);
        int target = pick(forward, random);
        if (target < 0) {
            return Move.SKIP;
        }
        int extra = costs[target] - costs[sibling];
        double logScreen = -SCREEN * state.likelihoodPower * Math.max(0, Math.abs(extra) - FREE_CHANGES);
        if (extra > 0 && !Metropolis.accepts(logScreen, random)) {
            return Move.REJECT;
        }
        return Math.log(back / (total(target) + back) * forward / weights[target])
                + (extra > 0 ? -logScreen : logScreen)
                + rule.apply(state, subtree, target, random);
    }

    /** A subtree that lacks many sites has many places where no shared site tells against it, and gets more tries. */
    double guidedIfPatchy(ChainState state, int subtree, Regraft.Rule rule, RandomGenerator random) {
        double open = requireNonNull(parsimony).openShare(state.tree, subtree);
        return random.nextDouble() < open * open ? guided(state, subtree, rule, random) : Move.SKIP;
    }

    /** The same for a subtree of fossils, which may also stay on its branch, and become an ancestor or cease to be one. */
    double reattach(ChainState state, int subtree, RandomGenerator random) {
        weigh(state, subtree, random);
        int target = pick(total(-1), random);
        return Math.log(weights[state.tree.sibling(subtree)] / weights[target])
                + Reattachment.anywhereOn(state, subtree, target, random);
    }

    /** Gives each branch with room for the subtree a weight by its parsimony. */
    private void weigh(ChainState state, int subtree, RandomGenerator random) {
        requireNonNull(parsimony).costs(state.tree, subtree, costs);
        int least = Integer.MAX_VALUE;
        for (int node = 0; node < costs.length; node++) {
            costs[node] = costs[node] >= 0 && Regraft.hasRoom(state, subtree, node) ? costs[node] : -1;
            least = costs[node] < 0 ? least : Math.min(least, costs[node]);
        }
        double guidance = state.likelihoodPower * GUIDANCE[random.nextInt(GUIDANCE.length)];
        for (int node = 0; node < costs.length; node++) {
            double handicap = guidance * (costs[node] - least);
            weights[node] = costs[node] < 0 ? 0 : handicap > 18 ? 1e-8 : Math.exp(-handicap);
        }
    }

    /**
     * Any number of blind SPRs, of which only the last tree need be permitted. So every permitted topology can be reached
     * from every other, even where constraints leave islands.
     */
    static double walk(ChainState state, RandomGenerator random) {
        MutableTree tree = state.tree;
        double logRatio = 0;
        do {
            int subtree = random.nextInt(tree.nodes());
            int target = random.nextInt(tree.nodes());
            if (Regraft.isMobile(state, subtree)
                    && target != tree.parent[subtree]
                    && target != tree.sibling(subtree)
                    && !tree.isWithin(target, subtree)
                    && Regraft.hasRoom(state, subtree, target)) {
                logRatio += Regraft.apply(state, subtree, target, Regraft.Lengths.CARRIED, false, random);
            }
        } while (logRatio > Move.REJECT && random.nextDouble() < 0.8);
        state.changes.focus = -1;
        return state.changes.reshaped ? logRatio : Move.SKIP;
    }

    private double total(int without) {
        double sum = 0;
        for (int node = 0; node < weights.length; node++) {
            sum += node == without ? 0 : weights[node];
        }
        return sum;
    }

    /** A node by its weight, or -1 if none has any. */
    private int pick(double total, RandomGenerator random) {
        double rest = total * random.nextDouble();
        int picked = -1;
        for (int node = 0; node < weights.length && rest >= 0; node++) {
            picked = weights[node] > 0 ? node : picked;
            rest -= weights[node];
        }
        return picked;
    }
}
