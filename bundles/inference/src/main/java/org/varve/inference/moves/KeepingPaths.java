package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.GammaRates;
import org.varve.api.model.Model;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.Alphabet;
import org.varve.statistics.LogGamma;

/**
 * Carries the lengths along with a move of ages or of mean rates, as far as molecules cannot tell. Each branch keeps the standard
 * score of its rate, and then each path between taxa with molecules is scaled back to its length. Only morphology is left to judge,
 * which holds lengths far less tightly than their prior does. See "Moving fossils" in docs/methods.md.
 */
final class KeepingPaths implements Move.Around {
    private final Move move;
    private final BitSet sequenced;

    /** By clock, whether it has molecules, and so paths to keep. */
    private final boolean[] molecular;

    private final Side before;
    private final Side after;

    /** The feet of the paths that have a branch which the move changed. */
    private final BitSet changed = new BitSet();

    /** By node: the score that it takes along, and the spread that this was measured in. */
    private final double[] scores;

    private final double[] spreads;

    /** By foot, the log length of its path. */
    private final double[] totals;

    private final double[] laid;

    /** The tree and its clocks on one side of the move. */
    private static final class Side {
        final int[] parent;

        /** By node, the foot of its path, or -1 if it leads to no molecule. */
        final int[] feet;

        final double[] ages;
        final double[] logDurations;
        final double[] logMeans;
        final @Nullable GammaRates[] gammas;

        /** By clock, the shape that stands for every path where rates are not gamma. */
        final double[] shapes;

        int root;

        Side(int nodes, int clocks) {
            parent = new int[nodes];
            feet = new int[nodes];
            ages = new double[nodes];
            logDurations = new double[nodes];
            logMeans = new double[clocks];
            gammas = new GammaRates[clocks];
            shapes = new double[clocks];
        }

        void read(ChainState state, BitSet sequenced) {
            root = state.tree.root();
            System.arraycopy(state.tree.parent, 0, parent, 0, parent.length);
            System.arraycopy(state.ages, 0, ages, 0, ages.length);
            System.arraycopy(state.logDurations, 0, logDurations, 0, logDurations.length);
            findFeet(state.tree, sequenced, feet);
            for (int clock = 0; clock < gammas.length; clock++) {
                logMeans[clock] = state.logRate(clock, root);
                gammas[clock] = state.rateDensity(clock) instanceof GammaRates gamma ? gamma : null;
                shapes[clock] = ClockProposals.shapeOver(state, clock, ages[root] / 2);
            }
        }

        boolean isOn(int foot, int branch) {
            return branch != root && feet[branch] == foot;
        }

        /** A node that passes a split takes along the score of the branch between them: on the stem its lower one, and else its own. */
        int owner(int branch) {
            return feet[branch] == feet[root] ? parent[branch] : branch;
        }

        double logExpected(int clock, int branch) {
            return logMeans[clock] + logDurations[branch];
        }

        double spread(int clock, int branch) {
            GammaRates gamma = gammas[clock];
            return gamma == null ? 1 : LogGamma.roughSpread(gamma.shape(ages[parent[branch]] - ages[branch]));
        }

        double shape(int clock, int foot) {
            GammaRates gamma = gammas[clock];
            return gamma == null ? shapes[clock] : gamma.shape(duration(foot));
        }

        double duration(int foot) {
            int top = foot;
            while (isOn(foot, top)) {
                top = parent[top];
            }
            return ages[top] - ages[foot];
        }
    }

    /** The move must keep the lengths and the tree of the sequenced taxa, and leave the tree in order. */
    KeepingPaths(Move move, ChainState state, BitSet sequenced) {
        this.move = move;
        this.sequenced = sequenced;
        BitSet[] byClock = sequenced(state.model);
        molecular = new boolean[byClock.length];
        IntStream.range(0, byClock.length).forEach(clock -> molecular[clock] = !byClock[clock].isEmpty());
        int nodes = state.tree.nodes();
        before = new Side(nodes, byClock.length);
        after = new Side(nodes, byClock.length);
        scores = new double[nodes];
        spreads = new double[nodes];
        totals = new double[nodes];
        laid = new double[nodes];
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
        before.read(state, sequenced);
        double logRatio = move.apply(state, step, random);
        if (logRatio > REJECT) {
            after.read(state, sequenced);
            for (int clock = 0; clock < molecular.length; clock++) {
                logRatio += carry(state, clock, random);
            }
        }
        return logRatio;
    }

    private double carry(ChainState state, int clock, RandomGenerator random) {
        double logRatio = 0;
        changed.clear();
        for (int branch = 0; branch < scores.length; branch++) {
            if (!hasChanged(clock, branch) || state.tips.isAncestor(branch)) {
                continue;
            }
            if (after.feet[branch] < 0) {
                note(state, clock, branch, 0);
                logRatio += lay(clock, branch);
                state.setLogLength(clock, branch, laid[branch]);
            } else {
                changed.set(before.feet[branch]);
                changed.set(after.feet[branch]);
            }
        }
        for (int foot = changed.nextSetBit(0); foot >= 0; foot = changed.nextSetBit(foot + 1)) {
            if (isKept(clock, foot)
                    && !before.isOn(foot, before.parent[foot])
                    && !after.isOn(foot, after.parent[foot])) {
                changed.clear(foot);
            } else {
                logRatio -= notePath(state, clock, foot, random);
            }
        }
        for (int foot = changed.nextSetBit(0); foot >= 0; foot = changed.nextSetBit(foot + 1)) {
            logRatio += layPath(state, clock, foot);
        }
        return logRatio;
    }

    private boolean hasChanged(int clock, int branch) {
        return before.parent[branch] != after.parent[branch]
                || (branch != after.root && before.logExpected(clock, branch) != after.logExpected(clock, branch));
    }

    /** The stem of the sequenced taxa has no length to keep. */
    private boolean isKept(int clock, int foot) {
        return molecular[clock] && foot != after.feet[after.root];
    }

    private void note(ChainState state, int clock, int branch, double shift) {
        int owner = before.owner(branch);
        spreads[owner] = before.spread(clock, branch);
        scores[owner] = (state.logLengths[clock][branch] + shift - before.logExpected(clock, branch)) / spreads[owner];
    }

    /** Finds a branch's new log length, and returns the Jacobian. */
    private double lay(int clock, int branch) {
        int owner = after.owner(branch);
        double spread = after.spread(clock, branch);
        laid[branch] = after.logExpected(clock, branch) + spread * scores[owner];
        return Math.log(spread / spreads[owner]);
    }

    /**
     * A path whose length is kept has one degree of freedom fewer than it has scores. So its scores are those at a mean rate that is
     * drawn from the clock. Returns the density of that.
     */
    private double notePath(ChainState state, int clock, int foot, RandomGenerator random) {
        double shift = 0;
        double logDensity = 0;
        if (isKept(clock, foot)) {
            totals[foot] = logTotal(before, foot, state.logLengths[clock]);
            double shape = before.shape(clock, foot);
            double logRate = LogGamma.draw(shape, random);
            shift = logRate + before.logMeans[clock] + Math.log(before.duration(foot)) - totals[foot];
            logDensity = needsMeans(state, clock) ? LogGamma.logDensity(shape, logRate) : 0;
        }
        for (int branch = foot; before.isOn(foot, branch); branch = before.parent[branch]) {
            note(state, clock, branch, shift);
        }
        return logDensity;
    }

    /** Returns the Jacobian, times the density of the mean rate that the way back would have to draw. */
    private double layPath(ChainState state, int clock, int foot) {
        double logRatio = 0;
        for (int branch = foot; after.isOn(foot, branch); branch = after.parent[branch]) {
            logRatio += lay(clock, branch);
        }
        double shift = 0;
        if (isKept(clock, foot)) {
            double total = logTotal(after, foot, laid);
            double logRate = total - after.logMeans[clock] - Math.log(after.duration(foot));
            shift = totals[foot] - total;
            logRatio += needsMeans(state, clock) ? LogGamma.logDensity(after.shape(clock, foot), logRate) : 0;
        }
        for (int branch = foot; after.isOn(foot, branch); branch = after.parent[branch]) {
            state.setLogLength(clock, branch, laid[branch] + shift);
        }
        return logRatio;
    }

    /** Where no spread changes and no node leaves its path, the drawn means cancel in the lengths, and so drop out of the ratio. */
    private boolean needsMeans(ChainState state, int clock) {
        return after.gammas[clock] != null || state.changes.reshaped;
    }

    private static double logTotal(Side side, int foot, double[] logLengths) {
        double total = logLengths[foot];
        for (int branch = side.parent[foot]; side.isOn(foot, branch); branch = side.parent[branch]) {
            total = LengthMoves.logSum(total, logLengths[branch]);
        }
        return total;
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
