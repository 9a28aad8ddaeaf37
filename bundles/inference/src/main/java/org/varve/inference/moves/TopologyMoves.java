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

    /** Most tries look only so many nodes far, at some 30 branches. */
    private static final int RADIUS = 4;

    /** The others look at the whole tree, and are so few that they add about so many branches to each try. */
    private static final double FAR_BRANCHES = 48;

    final @Nullable Parsimony parsimony;
    private final Places places;

    TopologyMoves(Model model, List<Partition> guiding) {
        parsimony = guiding.isEmpty() ? null : new Parsimony(guiding, model.tips());
        places = new Places(2 * model.tips() - 1);
    }

    /**
     * SPR to a place that is drawn by its parsimony (Zhang et al. 2020). The tree without the subtree is the same before
     * and after, so one set of costs gives both directions. A costly place is first screened without the likelihood,
     * and the ratio makes up for that (Christen and Fox 2005).
     */
    double guided(ChainState state, int subtree, Regraft.Rule rule, RandomGenerator random) {
        if (!Regraft.isMobile(state, subtree)) {
            return Move.SKIP;
        }
        Insertions insertions = requireNonNull(parsimony).of(state.tree, subtree);
        int nodes = state.tree.nodes();
        int radius = random.nextDouble() * nodes < FAR_BRANCHES ? nodes : RADIUS;
        double guidance = guidance(state, random);
        int sibling = state.tree.sibling(subtree);
        places.weigh(state, subtree, insertions, sibling, radius, guidance, false);
        int target = places.pick(random);
        if (target < 0) {
            return Move.SKIP;
        }
        double forward = places.probability(target);
        int extra = insertions.cost(target) - insertions.cost(sibling);
        double logScreen = -SCREEN * state.likelihoodPower * Math.max(0, Math.abs(extra) - FREE_CHANGES);
        if (extra > 0 && !Metropolis.accepts(logScreen, random)) {
            return Move.REJECT;
        }
        places.weigh(state, subtree, insertions, target, radius, guidance, false);
        return Math.log(places.probability(sibling) / forward)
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
        int sibling = state.tree.sibling(subtree);
        Insertions insertions = requireNonNull(parsimony).of(state.tree, subtree);
        places.weigh(state, subtree, insertions, sibling, state.tree.nodes(), guidance(state, random), true);
        int target = places.pick(random);
        return Math.log(places.probability(sibling) / places.probability(target))
                + Reattachment.anywhereOn(state, subtree, target, random);
    }

    private static double guidance(ChainState state, RandomGenerator random) {
        return state.likelihoodPower * GUIDANCE[random.nextInt(GUIDANCE.length)];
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
}
