package org.varve.inference.trees;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.TreeModel;
import org.varve.inference.Metropolis;

/** The choices of a subtree and of its new place. */
final class TopologyMoves {
    /** A place that costs more extra changes than this is seldom worth a likelihood. */
    private static final int FREE_CHANGES = 3;

    private static final double SCREEN = 0.5;
    private static final double[] GUIDANCE = {0.3, 0.7, 1.5};

    private final boolean dated;
    private final @Nullable Parsimony parsimony;
    private final int[] costs;
    private final double[] weights;

    TopologyMoves(TreeModel model, boolean guided) {
        dated = model.isDated();
        parsimony = guided ? new Parsimony(model.partitions(), model.tips()) : null;
        costs = new int[2 * model.tips() - 1];
        weights = new double[costs.length];
    }

    boolean isGuided() {
        return parsimony != null;
    }

    /** A subtree joins its uncle, which its old sibling then is. */
    double neighbours(Turn.Proposal proposal, Regraft.Lengths style) {
        TreeState state = proposal.state;
        int subtree = proposal.node;
        if (subtree == state.root || !Regraft.isMobile(state, state.parent[subtree], dated)) {
            return Turn.SKIP;
        }
        return Regraft.apply(proposal, subtree, state.sibling(state.parent[subtree]), style, dated);
    }

    /**
     * NNI where lengths are free, mostly across short edges. No length changes, so the choice is symmetric. Each edge
     * gets two tries, since the second finds the partials around it ready.
     */
    double neighboursAtShortEdge(Turn.Proposal proposal) {
        int edge = proposal.remembered >= 0 ? proposal.remembered : shortEdge(proposal.state, proposal.random);
        proposal.remembered = proposal.remembered >= 0 ? -1 : edge;
        if (edge < 0) {
            return Turn.SKIP;
        }
        proposal.node = (proposal.random.nextBoolean() ? proposal.state.left : proposal.state.right)[edge];
        return neighbours(proposal, Regraft.Lengths.CARRIED);
    }

    private int shortEdge(TreeState state, RandomGenerator random) {
        double[] lengths = state.lengths[0];
        double sum = 0;
        for (int node = state.tips; node < lengths.length; node++) {
            sum += Regraft.isMobile(state, node, dated) ? lengths[node] : 0;
        }
        Arrays.fill(weights, 0);
        for (int node = state.tips; node < lengths.length; node++) {
            weights[node] =
                    Regraft.isMobile(state, node, dated) ? Math.pow(lengths[node] + 0.3 * sum / state.tips, -2) : 0;
        }
        return pick(total(-1), random);
    }

    /**
     * SPR to a place that is drawn by its parsimony (Zhang et al. 2020). The tree without the subtree is the same before
     * and after, so one set of weights gives both directions. A costly place is first screened without the likelihood,
     * and the ratio makes up for that (Christen and Fox 2005).
     */
    double guided(Turn.Proposal proposal, Regraft.Lengths style) {
        TreeState state = proposal.state;
        int subtree = proposal.node;
        if (!Regraft.isMobile(state, subtree, dated)) {
            return Turn.SKIP;
        }
        requireNonNull(parsimony).costs(state, subtree, costs);
        int least = Integer.MAX_VALUE;
        for (int node = 0; node < costs.length; node++) {
            costs[node] = costs[node] >= 0 && Regraft.hasRoom(state, subtree, node, dated) ? costs[node] : -1;
            least = costs[node] < 0 ? least : Math.min(least, costs[node]);
        }
        double guidance = proposal.power * GUIDANCE[proposal.random.nextInt(GUIDANCE.length)];
        for (int node = 0; node < costs.length; node++) {
            double handicap = guidance * (costs[node] - least);
            weights[node] = costs[node] < 0 ? 0 : handicap > 18 ? 1e-8 : Math.exp(-handicap);
        }
        int sibling = state.sibling(subtree);
        double back = weights[sibling];
        weights[sibling] = 0;
        double forward = total(-1);
        int target = pick(forward, proposal.random);
        if (target < 0) {
            return Turn.SKIP;
        }
        int extra = costs[target] - costs[sibling];
        double logScreen = -SCREEN * proposal.power * Math.max(0, Math.abs(extra) - FREE_CHANGES);
        if (extra > 0 && !Metropolis.accepts(logScreen, proposal.random)) {
            return Turn.REJECT;
        }
        return Math.log(back / (total(target) + back) * forward / weights[target])
                + (extra > 0 ? -logScreen : logScreen)
                + Regraft.apply(proposal, subtree, target, style, dated);
    }

    /**
     * Any number of blind SPRs, of which only the last tree need be permitted. So every permitted topology can be reached
     * from every other, even where constraints leave islands.
     */
    double walk(Turn.Proposal proposal) {
        TreeState state = proposal.state;
        double logRatio = 0;
        do {
            int subtree = proposal.random.nextInt(state.nodes());
            int target = proposal.random.nextInt(state.nodes());
            if (Regraft.isMobile(state, subtree, dated)
                    && target != state.parent[subtree]
                    && target != state.sibling(subtree)
                    && !state.isWithin(target, subtree)
                    && Regraft.hasRoom(state, subtree, target, dated)) {
                logRatio += Regraft.apply(proposal, subtree, target, Regraft.Lengths.CARRIED, dated);
            }
        } while (proposal.random.nextDouble() < 0.8);
        state.focus = TreeState.EVERYWHERE;
        return state.reshaped ? logRatio : Turn.SKIP;
    }

    /** The root crosses one of its children, which takes a new age. With lengths of their own, the likelihood stays. */
    static double reroot(Turn.Proposal proposal, boolean relaxed) {
        TreeState state = proposal.state;
        RandomGenerator random = proposal.random;
        int middle = (random.nextBoolean() ? state.left : state.right)[state.root];
        if (state.isTip(middle)) {
            return Turn.SKIP;
        }
        int grandchild = (random.nextBoolean() ? state.left : state.right)[middle];
        double ratio = 1 / (state.ages[state.root] - state.floor(middle));
        for (int clock = 0; relaxed && clock < state.lengths.length; clock++) {
            double[] lengths = state.lengths[clock];
            ratio *= lengths[grandchild] / (lengths[middle] + lengths[state.sibling(middle)]);
        }
        state.shiftRoot(grandchild, clock -> random.nextDouble());
        double room = state.ages[state.root] - state.floor(middle);
        state.ages[middle] = state.floor(middle) + room * random.nextDouble();
        return Math.log(ratio * room);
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
