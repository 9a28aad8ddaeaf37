package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Takes a subtree of fossils to another branch or age, or makes a fossil an ancestor or a tip. The two branches that it leaves
 * merge, and its new one is cut, so every path between the other taxa keeps its length. See "Moving fossils" in docs/methods.md.
 */
final class Reattachment {
    private static final double ROOT_GAP = Regraft.ROOT_GAP;

    private Reattachment() {}

    /** A subtree cannot leave a tied node, nor one at which another fossil is an ancestor. */
    static boolean isMobile(ChainState state, int subtree) {
        int node = state.tree.parent[subtree];
        return node >= 0
                && state.placement.nextTied[node] == node
                && !state.tips.isAncestor(state.tree.sibling(subtree));
    }

    /** A node's parent in the tree without the subtree. */
    static int above(ChainState state, int subtree, int node) {
        int[] parent = state.tree.parent;
        return parent[node] == parent[subtree] ? parent[parent[node]] : parent[node];
    }

    /** Whether a subtree is a fossil that could be an ancestor of the target. */
    static boolean mayPrecede(ChainState state, int subtree, int target) {
        return state.tips.mayBeAncestors && state.tips.isFossil(subtree) && state.ages[target] < state.ages[subtree];
    }

    /** An age for the subtree's parent on the target's branch: uniform or, above the root, exponential. */
    static double drawAge(ChainState state, int subtree, int target, RandomGenerator random) {
        double floor = Math.max(state.ages[subtree], state.ages[target]);
        int above = above(state, subtree, target);
        return floor
                + (above < 0
                        ? ROOT_GAP * floor * random.nextExponential()
                        : (state.ages[above] - floor) * random.nextDouble());
    }

    static double logAgeDensity(ChainState state, int subtree, int target, double age) {
        double floor = Math.max(state.ages[subtree], state.ages[target]);
        int above = above(state, subtree, target);
        return above < 0
                ? -Math.log(ROOT_GAP * floor) - (age - floor) / (ROOT_GAP * floor)
                : -Math.log(state.ages[above] - floor);
    }

    /** To any place on a branch with room for it: as an ancestor in half of the tries, where it can be one. */
    static double anywhereOn(ChainState state, int subtree, int target, RandomGenerator random) {
        boolean ancestor = mayPrecede(state, subtree, target) && random.nextBoolean();
        double age = ancestor ? state.ages[subtree] : drawAge(state, subtree, target, random);
        int sibling = state.tree.sibling(subtree);
        return logPlaceDensity(
                        state, subtree, sibling, state.tips.isAncestor(subtree), state.ages[state.tree.parent[subtree]])
                - logPlaceDensity(state, subtree, target, ancestor, age)
                + apply(state, subtree, target, age, ancestor, random);
    }

    private static double logPlaceDensity(ChainState state, int subtree, int target, boolean ancestor, double age) {
        return (mayPrecede(state, subtree, target) ? -Math.log(2) : 0)
                + (ancestor ? 0 : logAgeDensity(state, subtree, target, age));
    }

    /**
     * Returns the part of the ratio that the lengths have.
     *
     * @param target a node of the tree without the subtree, which may be its sibling
     * @param age of the subtree's parent, and of the fossil itself if it is to be an ancestor
     */
    static double apply(
            ChainState state, int subtree, int target, double age, boolean ancestor, RandomGenerator random) {
        return apply(state, subtree, ancestor ? age : state.ages[subtree], target, age, ancestor, random);
    }

    /** The same with a new age for the subtree, which must then be a fossil that shares its age with none. */
    static double apply(
            ChainState state,
            int subtree,
            double ownAge,
            int target,
            double age,
            boolean ancestor,
            RandomGenerator random) {
        MutableTree tree = state.tree;
        int node = tree.parent[subtree];
        int sibling = tree.sibling(subtree);
        boolean wasAncestor = state.tips.isAncestor(subtree);
        int clocks = state.isRelaxed() ? state.logLengths.length : 0;
        boolean redraws = wasAncestor || ancestor || (clocks > 0 && random.nextBoolean());
        boolean wasRoot = node == tree.root();
        double logRatio = 0;
        for (int clock = 0; clock < clocks; clock++) {
            logRatio += (wasRoot
                            ? ClockProposals.logDensity(state, clock, sibling, node)
                            : ClockProposals.logCutDensity(state, clock, sibling, node))
                    + (redraws && !wasAncestor ? ClockProposals.logDensity(state, clock, subtree, sibling) : 0);
        }
        for (int clock = 0; clock < clocks && !wasRoot; clock++) {
            state.setLogLength(
                    clock,
                    sibling,
                    LengthMoves.logSum(state.logLengths[clock][sibling], state.logLengths[clock][node]));
        }
        if (target != sibling) {
            tree.replace(node, sibling);
            tree.replace(target, node);
            tree.adopt(node, subtree, target);
        }
        state.changes.focus = node;
        if (ancestor != wasAncestor) {
            state.setAncestor(subtree, ancestor);
        }
        if (ownAge != state.ages[subtree]) {
            state.setAge(subtree, ownAge);
        }
        state.setAge(node, age);
        if (!state.deriveDurations(false)) {
            return Move.REJECT;
        }
        for (int clock = 0; clock < clocks; clock++) {
            logRatio -= node == tree.root()
                    ? ClockProposals.draw(state, clock, target, node, random)
                    : ClockProposals.cut(state, clock, target, node, random);
            logRatio -= redraws && !ancestor ? ClockProposals.draw(state, clock, subtree, target, random) : 0;
        }
        return logRatio;
    }
}
