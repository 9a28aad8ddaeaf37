package org.varve.inference.moves;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Moves a subtree, with its parent, onto another branch. Which subtree and which branch is for {@link TopologyMoves}.
 * Three branches take part besides the subtree's own: the sibling's, the parent's and the target's. Regrafting onto the
 * old sibling undoes the move. See "Regrafting" in docs/methods.md for each rule's map and Jacobian.
 */
final class Regraft {
    /** A new root is older than its children by a share of their age with this mean. */
    static final double ROOT_GAP = 0.15;

    /** What becomes of the lengths. */
    enum Lengths implements Rule {
        /** The edge that leads toward the target goes along, and enters at the target's near end. Between neighbours, this is NNI. */
        CARRIED("carried"),
        /** The two edges that are left merge, and the target's is cut anywhere. */
        CUT("cut"),
        /** Each branch keeps its rate. */
        RATES("by rates"),
        /** As in a cut, every other path keeps its length. But the cut is where the new age puts it, and the subtree's branch keeps its rate. */
        PATHS("by paths");

        final String label;

        Lengths(String label) {
            this.label = label;
        }

        @Override
        public double apply(ChainState state, int subtree, int target, RandomGenerator random) {
            return Regraft.apply(state, subtree, target, this, false, random);
        }
    }

    /** A way to move a subtree onto a branch, which returns the log ratio. */
    interface Rule {
        double apply(ChainState state, int subtree, int target, RandomGenerator random);
    }

    private Regraft() {}

    /** Whether a subtree may leave its place. In an unrooted tree the root's children stay, and a tied node always does, as does the place of a sampled ancestor. */
    static boolean isMobile(ChainState state, int subtree) {
        int node = state.tree.parent[subtree];
        return node >= 0
                && (state.model.isDated()
                        ? state.placement.nextTied[node] == node && !state.tips.isPinned(node)
                        : node != state.tree.root());
    }

    /** Whether a node outside the subtree, and not its parent, has a branch with room for it. */
    static boolean hasRoom(ChainState state, int subtree, int target) {
        if (!state.model.isDated()) {
            return state.hasLength(target);
        }
        int above = Reattachment.above(state, subtree, target);
        return (above < 0 || state.ages[above] > state.ages[subtree]) && !state.tips.isAncestor(target);
    }

    /** The target is not the subtree's sibling. Unless the parent {@code keepsAge}, it draws a new one. */
    static double apply(
            ChainState state, int subtree, int target, Lengths rule, boolean keepsAge, RandomGenerator random) {
        MutableTree tree = state.tree;
        int node = tree.parent[subtree];
        int sibling = tree.sibling(subtree);
        int root = tree.root();
        if ((rule == Lengths.CUT || rule == Lengths.PATHS) && (node == root || target == root)) {
            return Move.REJECT;
        }
        if (state.tips.isAncestor(target)) {
            return Move.REJECT;
        }
        boolean drawsAge = state.model.isDated() && !keepsAge;
        boolean down = tree.isWithin(target, sibling);
        boolean up = tree.isWithin(node, target);
        double logRatio = drawsAge ? logAgeDensity(state, node) : 0;
        // The branch that a new root loses gives its rate to the one that the old root gains.
        int[] branches = {subtree, sibling, node, target};
        int[] sources = {subtree, sibling, node == root ? sibling : node, target == root ? node : target};
        double[] logRates = new double
                [rule == Lengths.RATES || rule == Lengths.PATHS ? branches.length * state.logLengths.length : 0];
        Arrays.setAll(logRates, i -> state.logRate(i / branches.length, sources[i % branches.length]));
        tree.replace(node, sibling);
        tree.replace(target, node);
        tree.adopt(node, subtree, target);
        state.changes.focus = node;
        if (drawsAge) {
            double floor = state.floor(node);
            state.setAge(
                    node,
                    node == tree.root()
                            ? floor + ROOT_GAP * floor * random.nextExponential()
                            : arcsine(floor, state.ages[tree.parent[node]], random));
            logRatio -= logAgeDensity(state, node);
        }
        if (!state.deriveDurations(false)) {
            return Move.REJECT;
        }
        for (int clock = 0; state.hasFreeLengths() && clock < state.logLengths.length; clock++) {
            double[] logLengths = state.logLengths[clock];
            if (rule == Lengths.CARRIED) {
                double carried = logLengths[down ? sibling : node];
                state.setLogLength(clock, sibling, logLengths[down ? node : sibling]);
                state.setLogLength(clock, node, up ? logLengths[target] : carried);
                state.setLogLength(clock, target, up ? carried : logLengths[target]);
            } else if (rule == Lengths.CUT) {
                double share = random.nextDouble();
                logRatio += Rooting.logCutDensity(logLengths, sibling, node) - Math.log(share * (1 - share));
                state.setLogLength(clock, sibling, LengthMoves.logSum(logLengths[sibling], logLengths[node]));
                state.setLogLength(clock, node, logLengths[target] + Math.log(share));
                state.setLogLength(clock, target, logLengths[target] + Math.log(1 - share));
            } else if (rule == Lengths.PATHS) {
                // The rates of the two new parts are in the ratio of those that merge.
                int first = clock * branches.length;
                double logOdds = logRates[first + 2]
                        - logRates[first + 1]
                        + state.logDurations[node]
                        - state.logDurations[target];
                double lower = logLengths[target] - LengthMoves.logSum(logOdds, 0);
                state.setLogLength(clock, sibling, LengthMoves.logSum(logLengths[sibling], logLengths[node]));
                state.setLogLength(clock, node, lower + logOdds);
                state.setLogLength(clock, target, lower);
                state.setLogLength(clock, subtree, logRates[first] + state.logDurations[subtree]);
            } else {
                for (int i = 0; i < branches.length; i++) {
                    state.setLogLength(
                            clock,
                            branches[i],
                            logRates[clock * branches.length + i] + state.logDurations[branches[i]]);
                }
            }
        }
        return logRatio;
    }

    private static double logAgeDensity(ChainState state, int node) {
        double floor = state.floor(node);
        return node == state.tree.root()
                ? -Math.log(ROOT_GAP * floor) - (state.ages[node] - floor) / (ROOT_GAP * floor)
                : logArcsine(floor, state.ages[state.tree.parent[node]], state.ages[node]);
    }

    /** An age by the arcsine law between a node's bounds, since a doubtful node is close to one of its neighbours. */
    static double arcsine(double floor, double ceiling, RandomGenerator random) {
        double sine = Math.sin(Math.PI / 2 * random.nextDouble());
        return floor + sine * sine * (ceiling - floor);
    }

    static double logArcsine(double floor, double ceiling, double age) {
        return -Math.log(Math.PI * Math.sqrt((age - floor) * (ceiling - age)));
    }
}
