package org.varve.inference.moves;

import org.varve.inference.state.ChainState;
import org.varve.inference.state.Memo;
import org.varve.inference.state.MutableTree;

/** Moves across the internal edges that are short, since those are the ones in doubt. See "Choosing a regraft" in docs/methods.md. */
final class ShortEdges {
    /** An edge of this share of the mean length is tried a quarter as often as one of the length 0. */
    private static final double SHORT = 0.3;

    private static final double LEAST_CHANCE = 0.02;

    /** About the mean chance, for trees without lengths. */
    private static final double BLIND_CHANCE = 0.2;

    private final Memo lengths;

    ShortEdges(int nodes) {
        lengths = new Memo(nodes, Math::exp);
    }

    /** One of the edge's two subtrees joins its uncle, which its old sibling then is. */
    Move neighbours(Regraft.Lengths rule, boolean keepsAge) {
        return thinned((state, step, random, edge) -> {
            int subtree = (random.nextBoolean() ? state.tree.left : state.tree.right)[edge];
            return Regraft.isMobile(state, subtree)
                    ? Regraft.apply(state, subtree, state.tree.sibling(edge), rule, keepsAge, random)
                    : Move.SKIP;
        });
    }

    /** An edge must often grow very short before its neighbours can change places. */
    Move length(int clock) {
        return thinned((state, step, random, edge) -> LengthMoves.walk(clock).apply(state, edge, step));
    }

    /** A try goes ahead with the edge's chance, and the ratio has the chance of the way back. */
    private Move thinned(Move.AtStop move) {
        return (Move.AtStop) (state, step, random, edge) -> {
            MutableTree tree = state.tree;
            if (tree.isTip(edge)
                    || edge == tree.root()
                    || (!state.model.isDated() && tree.parent[edge] == tree.root())) {
                return Move.SKIP;
            }
            double chance = chance(state, edge);
            if (random.nextDouble() >= chance) {
                return Move.SKIP;
            }
            double logRatio = move.apply(state, step, random, edge);
            return logRatio > Move.REJECT ? logRatio + Math.log(chance(state, edge) / chance) : logRatio;
        };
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
        double root =
                1 / (1 + lengths.of(edge, logLengths[edge]) / (Double.MIN_NORMAL + SHORT * sum / state.tree.tips));
        return Math.max(LEAST_CHANCE, root * root);
    }
}
