package org.varve.inference.moves;

import java.util.BitSet;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Regrafts in the tree of the taxa that have molecules, whose branches are paths from which other tips part. Whole paths
 * carry their lengths as {@link Regraft.Lengths#CARRIED} carries those of branches, and each node within a path keeps the
 * ratio of the rates above and below it. In logs the Jacobian is 1. See "Moving fossils" in docs/methods.md.
 */
final class PathRegrafts {
    private final BitSet sequenced;

    /** By node, as {@link KeepingPaths#findFeet} has them. A regraft changes none of the nodes that are their own feet. */
    private final int[] feet;

    /** By clock and node: for a foot the log length of its path, and for a node within one the log ratio of its rates. */
    private final double[][] kept;

    /** A tree's height over this is about four times its mean inner branch. Paths in doubt are longer than single branches in doubt. */
    private final double depth;

    PathRegrafts(ChainState state, BitSet sequenced) {
        this.sequenced = sequenced;
        feet = new int[state.tree.nodes()];
        kept = new double[state.logLengths.length][feet.length];
        depth = 0.75 * Math.log(sequenced.cardinality());
    }

    /** Whether a subtree with molecules parts from another such, and not at the top of their tree. */
    private boolean isMobile(ChainState state, int subtree) {
        int node = state.tree.parent[subtree];
        return Regraft.isMobile(state, subtree) && feet[node] == node && feet[state.tree.root()] != node;
    }

    /** The highest branch of a path, which for the top's is the root. */
    private int head(MutableTree tree, int foot) {
        int branch = foot;
        while (branch != tree.root() && !isMolecular(tree, tree.sibling(branch))) {
            branch = tree.parent[branch];
        }
        return branch;
    }

    private int foot(MutableTree tree, int branch) {
        int node = branch;
        while (!tree.isTip(node) && !tree.joins(node, sequenced)) {
            node = (isMolecular(tree, tree.left[node]) ? tree.left : tree.right)[node];
        }
        return node;
    }

    /** One of a split's subtrees crosses so many paths at random, which for one is NNI. It keeps the split's age, or draws one. */
    Move crossing(int paths, boolean keepsAge) {
        return (Move.AtStop) (state, step, random, node) -> {
            if (!state.tree.joins(node, sequenced)) {
                return Move.SKIP;
            }
            int subtree = (random.nextBoolean() ? state.tree.left : state.tree.right)[node];
            int foot = walk(state, subtree, paths, random);
            if (foot < 0) {
                return Move.SKIP;
            }
            KeepingPaths.findFeet(state.tree, sequenced, feet);
            return isMobile(state, subtree) && foot != feet[state.tree.root()]
                    ? onto(state, subtree, foot, keepsAge, random)
                    : Move.SKIP;
        };
    }

    /**
     * The foot of the path at which a walk ends, or -1. Short paths are the ones in doubt, so it goes ahead with a chance by the longest
     * that it crosses. The way back crosses the same lengths, under a root of the same age.
     */
    private int walk(ChainState state, int subtree, int paths, RandomGenerator random) {
        MutableTree tree = state.tree;
        double scale = Math.exp(state.logRate(0, tree.root())) * state.ages[tree.root()] / depth;
        double needed = random.nextDouble();
        boolean up = random.nextBoolean();
        int foot = up ? tree.parent[subtree] : foot(tree, tree.sibling(subtree));
        for (int crossed = 0; crossed < paths; crossed++) {
            int head = head(tree, foot);
            if (head == tree.root() || (tree.isTip(foot) && !up)) {
                return -1;
            }
            double length = 0;
            for (int branch = foot; branch != tree.parent[head]; branch = tree.parent[branch]) {
                length += state.length(0, branch);
            }
            if (ShortEdges.chance(length, scale) <= needed) {
                return -1;
            }
            boolean first = random.nextBoolean();
            if (up) {
                up = first;
                foot = up ? tree.parent[head] : foot(tree, tree.sibling(head));
            } else {
                foot = foot(tree, (first ? tree.left : tree.right)[foot]);
            }
        }
        return foot;
    }

    private double onto(ChainState state, int subtree, int foot, boolean keepsAge, RandomGenerator random) {
        MutableTree tree = state.tree;
        int node = tree.parent[subtree];
        int sibling = tree.sibling(subtree);
        double floor = Math.max(state.ages[subtree], state.ages[foot]);
        double ceiling = state.ages[tree.parent[head(tree, foot)]];
        double age = keepsAge ? state.ages[node] : Regraft.arcsine(floor, ceiling, random);
        if (!(age > floor && age < ceiling)) {
            return Move.REJECT;
        }
        double logRatio = keepsAge
                ? 0
                : Regraft.logArcsine(
                                Math.max(state.ages[subtree], state.ages[feet[sibling]]),
                                state.ages[tree.parent[head(tree, node)]],
                                state.ages[node])
                        - Regraft.logArcsine(floor, ceiling, age);
        int branch = foot;
        while (state.ages[tree.parent[branch]] < age) {
            branch = tree.parent[branch];
        }
        int target = branch;
        return carrying(state, subtree, target, () -> {
            tree.replace(node, sibling);
            tree.replace(target, node);
            tree.adopt(node, subtree, target);
            state.changes.focus = node;
            state.setAge(node, age);
            return state.deriveDurations(false) ? logRatio : Move.REJECT;
        });
    }

    private boolean isMolecular(MutableTree tree, int node) {
        return tree.leadsTo(node, sequenced);
    }

    /** A regraft of any subtree to any branch. Where it leaves the paths' tree as it is, or moves its top, single branches are carried. */
    double regraft(ChainState state, int subtree, int target, RandomGenerator random) {
        MutableTree tree = state.tree;
        KeepingPaths.findFeet(tree, sequenced, feet);
        DoubleSupplier move = () -> Regraft.Lengths.CARRIED.apply(state, subtree, target, random);
        boolean changesPaths = isMobile(state, subtree)
                && feet[target] >= 0
                && feet[target] != feet[tree.root()]
                && feet[target] != tree.parent[subtree]
                && feet[target] != feet[tree.sibling(subtree)];
        return changesPaths ? carrying(state, subtree, target, move) : move.getAsDouble();
    }

    /** Makes a regraft, and then gives the three paths that it joins and cuts their lengths. */
    private double carrying(ChainState state, int subtree, int target, DoubleSupplier regraft) {
        MutableTree tree = state.tree;
        int node = tree.parent[subtree];
        int left = feet[tree.sibling(subtree)];
        int joined = feet[target];
        if (state.tips.isAncestor(left) || state.tips.isAncestor(joined)) {
            return Move.REJECT;
        }
        boolean down = tree.isWithin(joined, left);
        boolean up = tree.isWithin(node, joined);
        for (int clock = 0; clock < kept.length; clock++) {
            note(state, clock, left);
            note(state, clock, node);
            note(state, clock, joined);
        }
        double logRatio = regraft.getAsDouble();
        for (int clock = 0; clock < kept.length && logRatio > Move.REJECT; clock++) {
            double[] totals = kept[clock];
            double carried = totals[down ? left : node];
            lay(state, clock, left, totals[down ? node : left]);
            lay(state, clock, node, up ? totals[joined] : carried);
            lay(state, clock, joined, up ? carried : totals[joined]);
        }
        return logRatio;
    }

    private void note(ChainState state, int clock, int foot) {
        int[] parent = state.tree.parent;
        double total = state.logLengths[clock][foot];
        for (int below = foot; feet[parent[below]] != parent[below]; below = parent[below]) {
            kept[clock][parent[below]] = state.logRate(clock, parent[below]) - state.logRate(clock, below);
            total = LengthMoves.logSum(total, state.logLengths[clock][parent[below]]);
        }
        kept[clock][foot] = total;
    }

    /** Shares a log length along a path by the ratios that were noted. */
    private void lay(ChainState state, int clock, int foot, double total) {
        int[] parent = state.tree.parent;
        double logRate = 0;
        double sum = state.logDurations[foot];
        for (int branch = parent[foot]; feet[branch] != branch; branch = parent[branch]) {
            logRate += kept[clock][branch];
            sum = LengthMoves.logSum(sum, logRate + state.logDurations[branch]);
        }
        logRate = total - sum;
        state.setLogLength(clock, foot, logRate + state.logDurations[foot]);
        for (int branch = parent[foot]; feet[branch] != branch; branch = parent[branch]) {
            logRate += kept[clock][branch];
            state.setLogLength(clock, branch, logRate + state.logDurations[branch]);
        }
    }
}
