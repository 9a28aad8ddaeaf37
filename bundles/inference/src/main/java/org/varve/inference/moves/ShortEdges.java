package org.varve.inference.moves;

import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Memo;
import org.varve.inference.state.MutableTree;

/** Moves across the internal edges that are short, since those are the ones in doubt. See "Choosing a regraft" in docs/methods.md. */
final class ShortEdges {
    /** An edge of this share of the mean length is tried a quarter as often as one of the length 0. */
    private static final double SHORT = 0.3;

    private static final double LEAST_CHANCE = 0.02;

    /** A long edge is in doubt too if the taxa around it share few sites. Its parsimony shows that, and each change lowers the log chance by this. */
    private static final double PER_CHANGE = 0.5;

    /** About the mean chance, for trees without lengths. */
    private static final double BLIND_CHANCE = 0.2;

    private final Memo lengths;

    private final @Nullable Parsimony parsimony;

    ShortEdges(int nodes, @Nullable Parsimony parsimony) {
        this.parsimony = parsimony;
        lengths = new Memo(nodes, Math::exp);
    }

    /** One of the edge's two subtrees joins its uncle, which its old sibling then is. */
    Move neighbours(Regraft.Lengths rule, boolean keepsAge) {
        return (Move.AtStop) (state, step, random, edge) -> {
            if (!isInner(state, edge)) {
                return Move.SKIP;
            }
            int subtree = (random.nextBoolean() ? state.tree.left : state.tree.right)[edge];
            double least = parsimony == null || keepsAge
                    ? 0
                    : Math.exp(-PER_CHANGE * Math.abs(parsimony.ofNeighbours(state.tree, subtree)));
            return Regraft.isMobile(state, subtree)
                    ? thinned(
                            state,
                            edge,
                            least,
                            random,
                            () -> Regraft.apply(state, subtree, state.tree.sibling(edge), rule, keepsAge, random))
                    : Move.SKIP;
        };
    }

    /** An edge must often grow very short before its neighbours can change places. */
    Move length(int clock) {
        return (Move.AtStop) (state, step, random, edge) -> isInner(state, edge)
                ? thinned(state, edge, 0, random, () -> LengthMoves.walk(clock).apply(state, edge, step))
                : Move.SKIP;
    }

    private static boolean isInner(ChainState state, int edge) {
        MutableTree tree = state.tree;
        return !tree.isTip(edge) && edge != tree.root() && (state.model.isDated() || tree.parent[edge] != tree.root());
    }

    /** A try goes ahead with the edge's chance, and the ratio has the chance of the way back. The least chance must be the same both ways. */
    private double thinned(ChainState state, int edge, double least, RandomGenerator random, DoubleSupplier move) {
        double chance = Math.max(least, chance(state, edge));
        if (random.nextDouble() >= chance) {
            return Move.SKIP;
        }
        double logRatio = move.getAsDouble();
        return logRatio > Move.REJECT ? logRatio + Math.log(Math.max(least, chance(state, edge)) / chance) : logRatio;
    }

    private double chance(ChainState state, int edge) {
        if (state.logLengths.length == 0) {
            return BLIND_CHANCE;
        }
        double[] logLengths = state.logLengths[0];
        double sum = 0;
        for (int node = state.tree.tips; node < logLengths.length; node++) {
            sum += state.hasLength(node) ? lengths.of(node, logLengths[node]) : 0;
        }
        return chance(lengths.of(edge, logLengths[edge]), sum / state.tree.tips);
    }

    static double chance(double length, double mean) {
        double root = 1 / (1 + length / (Double.MIN_NORMAL + SHORT * mean));
        return Math.max(LEAST_CHANCE, root * root);
    }
}
