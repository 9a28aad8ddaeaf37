package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Moves splits in the tree of the taxa with molecules past the fossils, which keep their ages. A node at which fossils part from a path
 * walks to another if a split passes it. {@link KeepingPaths} then gives the lengths.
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

    /** The nodes that leave their paths. */
    private final int[] leaving;

    PastFossils(ChainState state, BitSet sequenced) {
        this.sequenced = sequenced;
        int nodes = state.tree.nodes();
        feet = new int[nodes];
        destinations = new int[nodes];
        splits = new int[nodes];
        floors = new double[nodes];
        ages = new double[nodes];
        leaving = new int[nodes];
    }

    /**
     * Each split rises above the oldest such taxon below it by the factor e^δ. {@code slowing} adds to a move of ages a fall of the rates by
     * δ, and keeps the paths. With {@code pushesStem}, the side branches of the stem give way to its foot, and only ancestors are passed there.
     */
    Move all(UnaryOperator<Move> slowing, boolean pushesStem) {
        Move flow = slowing.apply(this::rearrange);
        return (state, step, random) -> {
            read(state);
            double logRatio = stretch(state, step);
            logRatio += pushesStem ? pushStem(state) : 0;
            logRatio += logRatio > Move.REJECT ? walk(state, random) : 0;
            return logRatio > Move.REJECT && !(pushesStem && changesStem(state))
                    ? logRatio + flow.apply(state, step, random)
                    : Move.REJECT;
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
            if (logRatio == Move.REJECT) {
                return logRatio;
            }
            return Arrays.equals(destinations, tree.tips, feet.length, feet, tree.tips, feet.length)
                    ? Move.SKIP
                    : logRatio + flow.apply(state, 0, random);
        };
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

    /** The stem's side branches keep their places between its foot and the root. Returns the Jacobian. */
    private double pushStem(ChainState state) {
        int root = state.tree.root();
        int top = feet[root];
        double scale = top == root ? 1 : (ages[root] - ages[top]) / (ages[root] - state.ages[top]);
        int count = 0;
        for (int node = state.tree.parent[top]; node >= 0 && node != root; node = state.tree.parent[node]) {
            if (!state.tips.isPinned(node)) {
                ages[node] = ages[root] - (ages[root] - ages[node]) * scale;
                count++;
            }
        }
        return scale > 0 ? count * Math.log(scale) : Move.REJECT;
    }

    /** Whether the way back would push other nodes, or against another root. */
    private boolean changesStem(ChainState state) {
        int top = feet[state.tree.root()];
        for (int node = state.tree.tips; node < feet.length; node++) {
            if (destinations[node] == top
                    && feet[node] != top
                    && (!state.tips.isPinned(node) || top == state.tree.root())) {
                return true;
            }
        }
        return false;
    }

    /** Finds each node's new path, and returns the ratio of the walks. */
    private double walk(ChainState state, RandomGenerator random) {
        MutableTree tree = state.tree;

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
                leaving[count++] = node;
            }
        }
        for (int i = 0; i < count; i++) {
            int node = leaving[i];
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
}
