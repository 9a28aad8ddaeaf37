package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Moves splits in the tree of the taxa with molecules past the fossils, which keep their ages. A node at which fossils part from a path
 * walks to another if a split passes it. A path that gains or loses one shares its length anew, and the stem draws new lengths.
 * See "Moving fossils" in docs/methods.md.
 */
final class PastFossils {
    private static final double LOG_2 = Math.log(2);

    private final BitSet sequenced;

    /** By node, the foot of its path before the move and after it, or -1. */
    private final int[] feet;

    private final int[] destinations;

    /** By foot: the split above its path or -1, the oldest taxon with molecules below it, and its new age. */
    private final int[] splits;

    private final double[] floors;
    private final double[] ages;

    /** The feet of the paths that gain or lose a node, and by clock and foot the log of such a path's length over the mean rate. */
    private final BitSet touched = new BitSet();

    private final double[][] totals;
    private final int[] path;

    PastFossils(ChainState state, BitSet sequenced) {
        this.sequenced = sequenced;
        int nodes = state.tree.nodes();
        feet = new int[nodes];
        destinations = new int[nodes];
        splits = new int[nodes];
        floors = new double[nodes];
        ages = new double[nodes];
        totals = new double[state.logLengths.length][nodes];
        path = new int[nodes];
    }

    /** Each split rises above the oldest such taxon below it by the factor e^δ. {@code slowing} adds to a move of ages a fall of the rates by δ, and keeps the paths. */
    Move all(UnaryOperator<Move> slowing) {
        Move flow = slowing.apply(this::rearrange);
        return (state, step, random) -> {
            read(state);
            double logJacobian = stretch(state, step);
            return carryOut(state, logJacobian + walk(state, random), flow, step, random);
        };
    }

    /** One split takes a uniform age between its neighbours, if that passes a fossil's. {@code keeping} makes a move keep the paths. */
    Move one(UnaryOperator<Move> keeping) {
        Move flow = keeping.apply(this::rearrange);
        return (Move.AtStop) (state, step, random, node) -> {
            MutableTree tree = state.tree;
            if (!tree.joins(node, sequenced) || state.tips.isPinned(node)) {
                return Move.SKIP;
            }
            read(state);
            if (splits[node] < 0) {
                return Move.SKIP;
            }
            double floor = Math.max(ages[feet[tree.left[node]]], ages[feet[tree.right[node]]]);
            ages[node] = floor + (ages[splits[node]] - floor) * random.nextDouble();
            double logRatio = walk(state, random);
            state.changes.focus = node;
            return touched.isEmpty() ? Move.SKIP : carryOut(state, logRatio, flow, 0, random);
        };
    }

    private double carryOut(ChainState state, double ofPlan, Move flow, double step, RandomGenerator random) {
        double logRatio = ofPlan;
        for (int foot = touched.nextSetBit(0);
                foot >= 0 && logRatio > Move.REJECT;
                foot = touched.nextSetBit(foot + 1)) {
            logRatio += logDensity(state, foot);
        }
        logRatio += logRatio > Move.REJECT ? flow.apply(state, step, random) : 0;
        for (int foot = touched.nextSetBit(0);
                foot >= 0 && logRatio > Move.REJECT;
                foot = touched.nextSetBit(foot + 1)) {
            logRatio -= redraw(state, foot, step, random);
        }
        return logRatio;
    }

    private void read(ChainState state) {
        MutableTree tree = state.tree;
        KeepingPaths.findFeet(tree, sequenced, feet);
        System.arraycopy(state.ages, 0, ages, 0, ages.length);
        splits[feet[tree.root()]] = -1;
        for (int node = tree.tips; node < feet.length; node++) {
            if (feet[node] == node) {
                splits[feet[tree.left[node]]] = node;
                splits[feet[tree.right[node]]] = node;
            }
        }
    }

    /** Finds the splits' new ages, and returns their Jacobian. */
    private double stretch(ChainState state, double step) {
        MutableTree tree = state.tree;
        double factor = Math.exp(step);
        int count = 0;
        for (int node : tree.order) {
            floors[node] = ages[node];
            if (feet[node] == node && !tree.isTip(node)) {
                floors[node] = Math.max(floors[feet[tree.left[node]]], floors[feet[tree.right[node]]]);
                if (!state.tips.isPinned(node)) {
                    ages[node] = floors[node] + (ages[node] - floors[node]) * factor;
                    count++;
                }
            }
        }
        return count * step;
    }

    /** Finds each node's new path, and returns the ratio of the walks. */
    private double walk(ChainState state, RandomGenerator random) {
        MutableTree tree = state.tree;
        touched.clear();
        int descents = 0;
        for (int node = tree.tips; node < feet.length; node++) {
            int foot = feet[node];
            if (foot >= 0 && foot != node) {
                for (; splits[foot] >= 0 && ages[splits[foot]] < ages[node]; descents--) {
                    foot = splits[foot];
                }
                for (; ages[foot] > ages[node]; descents++) {
                    if (tree.isTip(foot)) {
                        return Move.REJECT;
                    }
                    foot = feet[(random.nextBoolean() ? tree.left : tree.right)[foot]];
                }
            }
            destinations[node] = foot;
            if (foot != feet[node]) {
                touched.set(foot);
                touched.set(feet[node]);
            }
        }
        return descents * LOG_2;
    }

    private double rearrange(ChainState state, double step, RandomGenerator random) {
        MutableTree tree = state.tree;
        int count = 0;
        for (int node = tree.tips; node < feet.length; node++) {
            if (ages[node] != state.ages[node]) {
                state.setAge(node, ages[node]);
            }
            if (destinations[node] != feet[node]) {
                tree.replace(node, tree.sibling(sideOf(tree, node)));
                path[count++] = node;
            }
        }
        for (int i = 0; i < count; i++) {
            int node = path[i];
            int below = destinations[node];
            while (tree.parent[below] >= 0 && ages[tree.parent[below]] < ages[node]) {
                below = tree.parent[below];
            }
            int side = sideOf(tree, node);
            tree.replace(below, node);
            tree.adopt(node, side, below);
        }
        if (count > 0) {
            tree.reorder();
        }
        return state.deriveDurations(false) ? 0 : Move.REJECT;
    }

    /** The child that leads to no molecule. */
    private int sideOf(MutableTree tree, int node) {
        return feet[tree.left[node]] < 0 ? tree.left[node] : tree.right[node];
    }

    /** Lists the branches of a path, and returns how many they are. */
    private int list(MutableTree tree, int foot) {
        int count = 0;
        for (int branch = foot; branch != tree.root() && branch != splits[foot]; branch = tree.parent[branch]) {
            path[count++] = branch;
        }
        return count;
    }

    private double logDensity(ChainState state, int foot) {
        int root = state.tree.root();
        int[] branches = Arrays.copyOf(path, list(state.tree, foot));
        double logDensity = 0;
        for (int clock = 0; clock < totals.length; clock++) {
            double total = Double.NEGATIVE_INFINITY;
            for (int branch : branches) {
                total = LengthMoves.logSum(total, state.logLengths[clock][branch]);
                logDensity += splits[foot] < 0 ? ClockProposals.logDensity(state, clock, branch, root) : 0;
            }
            totals[clock][foot] = total - state.logRate(clock, root);
            logDensity += splits[foot] < 0 ? 0 : ClockProposals.logShareDensity(state, clock, branches);
        }
        return logDensity;
    }

    /** Returns the density of what it drew. */
    private double redraw(ChainState state, int foot, double step, RandomGenerator random) {
        int root = state.tree.root();
        int[] branches = Arrays.copyOf(path, list(state.tree, foot));
        double logDensity = 0;
        for (int clock = 0; clock < totals.length; clock++) {
            if (splits[foot] >= 0) {
                double total = totals[clock][foot] + state.logRate(clock, root) + step;
                logDensity += ClockProposals.share(state, clock, branches, total, random);
                continue;
            }
            for (int branch : branches) {
                logDensity += ClockProposals.draw(state, clock, branch, root, random);
            }
        }
        return logDensity;
    }
}
