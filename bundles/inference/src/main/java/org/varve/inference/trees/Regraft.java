package org.varve.inference.trees;

/** Moves a subtree, with its parent, onto another branch. Which subtree and which branch is for {@link TopologyMoves}. */
final class Regraft {
    /** A new root is older than its children by a share of their age with this mean. */
    private static final double ROOT_GAP = 0.15;

    /** What becomes of the lengths. */
    enum Lengths {
        /** The edge that leads toward the target goes along, and enters at the target's near end. Between neighbours, this is NNI. */
        CARRIED,
        /** The two edges that are left merge, and the target's is cut anywhere. */
        CUT,
        /** Each branch keeps its rate. */
        RATES
    }

    private Regraft() {}

    /** Whether a subtree may leave its place. In an unrooted tree, the root's children stay. */
    static boolean isMobile(TreeState state, int subtree, boolean dated) {
        return subtree != state.root && (dated || state.parent[subtree] != state.root);
    }

    /** Whether a node outside the subtree, and not its parent, has a branch with room for it. */
    static boolean hasRoom(TreeState state, int subtree, int target, boolean dated) {
        if (!dated) {
            return target != state.root && target != state.left[state.root];
        }
        int above = state.parent[target] == state.parent[subtree]
                ? state.parent[state.parent[target]]
                : state.parent[target];
        return above < 0 || state.ages[above] > state.ages[subtree];
    }

    /** The target is not the subtree's sibling. Only {@link Lengths#RATES} reads the state before. */
    static double apply(Turn.Proposal proposal, int subtree, int target, Lengths style, boolean dated) {
        TreeState state = proposal.state;
        int node = state.parent[subtree];
        int sibling = state.sibling(subtree);
        if (style == Lengths.CUT && (node == state.root || target == state.root)) {
            return Turn.REJECT;
        }
        boolean down = state.isWithin(target, sibling);
        boolean up = state.isWithin(node, target);
        double logRatio = dated ? logAgeDensity(state, node) : 0;
        state.replace(node, sibling);
        state.replace(target, node);
        state.adopt(node, subtree, target);
        state.focus = node;
        if (dated) {
            double floor = state.floor(node);
            double sine = Math.sin(Math.PI / 2 * proposal.random.nextDouble());
            state.ages[node] = floor
                    + (node == state.root
                            ? ROOT_GAP * floor * proposal.random.nextExponential()
                            : sine * sine * (state.ages[state.parent[node]] - floor));
            logRatio -= logAgeDensity(state, node);
        }
        for (int clock = 0; clock < state.lengths.length; clock++) {
            double[] lengths = state.lengths[clock];
            if (style == Lengths.CARRIED) {
                double carried = lengths[down ? sibling : node];
                lengths[sibling] = lengths[down ? node : sibling];
                lengths[node] = up ? lengths[target] : carried;
                lengths[target] = up ? carried : lengths[target];
            } else if (style == Lengths.CUT) {
                lengths[sibling] += lengths[node];
                logRatio += Math.log(lengths[target] / lengths[sibling]);
                lengths[node] = proposal.random.nextDouble() * lengths[target];
                lengths[target] -= lengths[node];
            } else {
                // The branch that a new root loses gives its rate to the one that the old root gains.
                int root = proposal.before.root;
                logRatio += keepRate(proposal, clock, subtree, subtree)
                        + keepRate(proposal, clock, sibling, sibling)
                        + keepRate(proposal, clock, node, node == root ? sibling : node)
                        + keepRate(proposal, clock, target, target == root ? node : target);
            }
        }
        return logRatio;
    }

    private static double keepRate(Turn.Proposal proposal, int clock, int branch, int source) {
        if (branch == proposal.state.root) {
            return 0;
        }
        double stretch = proposal.state.duration(branch) / proposal.before.duration(source);
        proposal.state.lengths[clock][branch] = proposal.before.lengths[clock][source] * stretch;
        return Math.log(stretch);
    }

    /** The arcsine law between the node's bounds, since a doubtful node is close to one of its neighbours. */
    private static double logAgeDensity(TreeState state, int node) {
        double floor = state.floor(node);
        double rise = state.ages[node] - floor;
        return node == state.root
                ? -Math.log(ROOT_GAP * floor) - rise / (ROOT_GAP * floor)
                : -Math.log(Math.PI * Math.sqrt(rise * state.duration(node)));
    }
}
