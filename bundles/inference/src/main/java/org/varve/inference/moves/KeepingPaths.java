package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.Alphabet;

/**
 * Carries the lengths along with a move of ages or of mean rates, as far as molecules cannot tell. Each branch keeps its rate over
 * the mean, and then each path between taxa with molecules is scaled back to its length. Only morphology is left to judge, which
 * holds lengths far less tightly than their prior does. The lengths' Jacobian is 1. See "Moving fossils" in docs/methods.md.
 */
final class KeepingPaths implements Move.Around {
    private final Move move;
    private final BitSet[] sequenced;
    private final double[] logDurations;
    private final double[] logMeans;

    /** By node, the foot of its path, or -1 if it leads to no molecule. */
    private final int[] feet;

    /** By foot: whether its path has several branches and one that changes, and its log length before and after. */
    private final boolean[] rescaled;

    private final double[] before;
    private final double[] after;

    /** The move must keep the lengths, and the tree in order. */
    KeepingPaths(Move move, BitSet[] sequenced, int nodes) {
        this.move = move;
        this.sequenced = sequenced;
        logDurations = new double[nodes];
        logMeans = new double[sequenced.length];
        feet = new int[nodes];
        rescaled = new boolean[nodes];
        before = new double[nodes];
        after = new double[nodes];
    }

    /** By clock, the taxa that have molecules on it. */
    static BitSet[] sequenced(Model model) {
        BitSet[] taxa = Stream.generate(BitSet::new).limit(model.clockCount()).toArray(BitSet[]::new);
        model.partitions().stream()
                .filter(partition -> partition.patterns().alphabet() != Alphabet.STANDARD)
                .forEach(partition ->
                        taxa[partition.clock()].or(partition.patterns().observedTaxa()));
        return taxa;
    }

    /** The taxa with molecules, if the clock is relaxed, they are several, and other tips divide their branches into paths. */
    static Optional<BitSet> taxaWithPaths(ChainState state) {
        BitSet any = new BitSet();
        Arrays.stream(sequenced(state.model)).forEach(any::or);
        return Optional.of(any)
                .filter(taxa -> state.isRelaxed()
                        && !state.model.tipTable().isEmpty()
                        && taxa.cardinality() >= 2
                        && taxa.cardinality() < state.tree.tips);
    }

    /** Fills in, for each node, the highest node at or below it that the tree of some taxa has, or -1. */
    static void findFeet(MutableTree tree, BitSet taxa, int[] feet) {
        for (int node : tree.order) {
            int first = tree.isTip(node) ? -1 : feet[tree.left[node]];
            int second = tree.isTip(node) ? -1 : feet[tree.right[node]];
            feet[node] = (first >= 0 && second >= 0) || taxa.get(node) ? node : Math.max(first, second);
        }
    }

    @Override
    public Move move() {
        return move;
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        int root = state.tree.root();
        System.arraycopy(state.logDurations, 0, logDurations, 0, logDurations.length);
        Arrays.setAll(logMeans, clock -> state.logRate(clock, root));
        double logRatio = move.apply(state, step, random);
        for (int clock = 0; clock < logMeans.length && logRatio > REJECT; clock++) {
            carry(state, clock, state.logRate(clock, root) - logMeans[clock]);
        }
        return logRatio;
    }

    private double shift(ChainState state, int branch, double ofMean) {
        return state.hasLength(branch) ? state.logDurations[branch] - logDurations[branch] + ofMean : 0;
    }

    private void carry(ChainState state, int clock, double ofMean) {
        MutableTree tree = state.tree;
        double[] logLengths = state.logLengths[clock];
        findFeet(tree, sequenced[clock], feet);
        int top = feet[tree.root()];
        Arrays.fill(rescaled, false);
        for (int branch = 0; branch < feet.length; branch++) {
            int foot = feet[branch];
            double shift = shift(state, branch, ofMean);
            if (shift != 0 && (foot < 0 || foot == top)) {
                state.setLogLength(clock, branch, logLengths[branch] + shift);
            } else if (shift != 0 && feet[tree.parent[foot]] == foot) {
                rescaled[foot] = true;
                before[foot] = Double.NEGATIVE_INFINITY;
                after[foot] = Double.NEGATIVE_INFINITY;
            }
        }
        for (int branch = 0; branch < feet.length; branch++) {
            if (isRescaled(state, branch)) {
                before[feet[branch]] = LengthMoves.logSum(before[feet[branch]], logLengths[branch]);
                after[feet[branch]] =
                        LengthMoves.logSum(after[feet[branch]], logLengths[branch] + shift(state, branch, ofMean));
            }
        }
        for (int branch = 0; branch < feet.length; branch++) {
            if (isRescaled(state, branch)) {
                state.setLogLength(
                        clock,
                        branch,
                        logLengths[branch] + shift(state, branch, ofMean) + before[feet[branch]] - after[feet[branch]]);
            }
        }
    }

    private boolean isRescaled(ChainState state, int branch) {
        return feet[branch] >= 0 && rescaled[feet[branch]] && state.hasLength(branch);
    }

    /**
     * Stretches the tree of some taxa, and not the fossils' own: each split on it rises above the oldest tip below it by the factor
     * e^δ. The splits on its stem keep their places between its top and the root.
     */
    static Move stretch(BitSet taxa, int nodes) {
        int[] feet = new int[nodes];
        double[] floors = new double[nodes];
        return (state, step, random) -> {
            MutableTree tree = state.tree;
            findFeet(tree, taxa, feet);
            int top = feet[tree.root()];
            double oldest = state.ages[tree.root()];
            double squeeze = 1 / (oldest - state.ages[top]);
            double factor = Math.exp(step);
            double logJacobian = 0;
            for (int node : tree.order) {
                boolean moves = !tree.isTip(node) && feet[node] >= 0 && !state.tips.isPinned(node);
                floors[node] = tree.isTip(node) || feet[node] < 0
                        ? state.ages[node]
                        : Math.max(floors[tree.left[node]], floors[tree.right[node]]);
                if (moves && (feet[node] != top || node == top)) {
                    state.setAge(node, floors[node] + (state.ages[node] - floors[node]) * factor);
                    logJacobian += step;
                } else if (moves && node != tree.root()) {
                    double scale = squeeze * (oldest - state.ages[top]);
                    state.setAge(node, oldest - (oldest - state.ages[node]) * scale);
                    logJacobian += Math.log(scale);
                }
            }
            return state.deriveDurations(false) ? logJacobian : REJECT;
        };
    }
}
