package org.varve.inference.moves;

import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** Moves of the root that keep the unrooted tree. See "The root" in docs/methods.md. */
public final class Rooting {
    private Rooting() {}

    /** The root crosses one of its children, which takes a new age. With lengths of their own, the likelihood stays. */
    static double cross(ChainState state, RandomGenerator random) {
        MutableTree tree = state.tree;
        int root = tree.root();
        int middle = (random.nextBoolean() ? tree.left : tree.right)[root];
        if (tree.isTip(middle)
                || state.tips.isPinned(middle)
                || state.tips.isPinned(root)
                || state.placement.nextTied[middle] != middle) {
            return Move.SKIP;
        }
        int grandchild = (random.nextBoolean() ? tree.left : tree.right)[middle];
        int other = tree.sibling(middle);
        double logRatio = -Math.log(state.ages[root] - state.floor(middle));
        double[][] free = state.isRelaxed() ? state.logLengths : new double[0][];
        for (double[] logLengths : free) {
            logRatio += logCutDensity(logLengths, middle, other);
        }
        shift(state, grandchild, free.length, random::nextDouble);
        for (double[] logLengths : free) {
            logRatio -= logCutDensity(logLengths, middle, grandchild);
        }
        double room = state.ages[root] - state.floor(middle);
        state.setAge(middle, state.floor(middle) + room * random.nextDouble());
        return state.deriveDurations(false) ? logRatio + Math.log(room) : Move.REJECT;
    }

    /** The density of two log lengths given the log of their sum, where an edge is cut at a uniform place. */
    static double logCutDensity(double[] logLengths, int first, int second) {
        return logLengths[first] + logLengths[second] - 2 * LengthMoves.logSum(logLengths[first], logLengths[second]);
    }

    /** Moves the root onto the branch of a grandchild, which keeps a share of its length on each of the first clocks. */
    static void shift(ChainState state, int grandchild, int clocks, DoubleSupplier shares) {
        MutableTree tree = state.tree;
        int middle = tree.parent[grandchild];
        int other = tree.sibling(middle);
        tree.adopt(middle, other, tree.sibling(grandchild));
        tree.adopt(tree.root(), grandchild, middle);
        for (int clock = 0; clock < clocks; clock++) {
            double[] logLengths = state.logLengths[clock];
            double kept = shares.getAsDouble();
            state.setLogLength(clock, other, LengthMoves.logSum(logLengths[other], logLengths[middle]));
            state.setLogLength(clock, middle, logLengths[grandchild] + Math.log(1 - kept));
            state.setLogLength(clock, grandchild, logLengths[grandchild] + Math.log(kept));
        }
    }

    /** Hangs an unrooted tree from a tip. */
    public static void hangFrom(ChainState state, int tip) {
        MutableTree tree = state.tree;
        int root = tree.root();
        int[] path = IntStream.iterate(tip, node -> tree.parent[node] != root, node -> tree.parent[node])
                .toArray();
        for (int i = path.length - 1; i >= 0; i--) {
            shift(state, path[i], 1, () -> 0);
        }
        int other = tree.sibling(tip);
        tree.adopt(root, tip, other);
        state.setLogLength(0, other, LengthMoves.logSum(state.logLengths[0][other], state.logLengths[0][tip]));
        state.setLogLength(0, tip, Double.NEGATIVE_INFINITY);
        state.deriveDurations(false);
        tree.reorder();
    }
}
