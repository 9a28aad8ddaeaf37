package org.varve.inference.chain;

import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.varve.inference.moves.Efforts;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * One walk round the tree, which tries all the local moves at each node in turn, while the partials around it are ready. The node
 * of the stop is one more variable, uniform over the nodes. Moves keep it, and going on to the next is a permutation for the tree as
 * it then is, so the topology may change on the way. See "The tour" in docs/methods.md.
 */
final class Tour {
    /** A stop's tries come in so many laps, so that the kinds of move take turns. */
    private static final int LAPS = 3;

    /** A slow clade often changes in several steps at nearby stops, so its extra laps come in further walks, with so many in each. */
    private static final int EXTRA_LAPS = 2;

    private final Step[] steps;
    private final int[] leastTips;

    private final Supplier<Efforts> source;
    private Efforts efforts = Efforts.EVEN;

    private long[] keys = {};

    Tour(Step[] steps, int nodes, Supplier<Efforts> source) {
        this.source = source;
        this.steps = steps;
        leastTips = new int[nodes];
    }

    void run(Engine engine, boolean heated, RandomGenerator random, boolean tuning) {
        if (steps.length == 0) {
            return;
        }
        efforts = source.get();
        walk(engine, 0, LAPS, heated, random, tuning);
        double most = efforts.ofClades().values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(1);
        for (int lap = LAPS; lap + 0.5 < LAPS * most; lap += EXTRA_LAPS) {
            walk(engine, lap, lap + EXTRA_LAPS, heated, random, tuning);
        }
    }

    /** Goes round once, with some of each stop's laps. */
    private void walk(Engine engine, int firstLap, int endLap, boolean heated, RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        int nodes = leastTips.length;
        state.stop = random.nextInt(nodes);
        readTree(state);
        for (int visit = 0; visit < nodes; visit++) {
            for (int lap = firstLap; lap < endLap && isWorth(state, lap); lap++) {
                for (Step step : steps) {
                    double share = (heated ? step.operator().role().heatedShare() : 1) / nodes;
                    for (int left = triesInLap(step, share, lap % LAPS, random); left > 0; left--) {
                        if (engine.step(step, true, random, tuning) && state.changes.reshaped) {
                            follow(state, lap);
                        }
                        state.journal.commit();
                    }
                }
            }
            state.stop = next(state.tree, state.stop);
        }
        state.stop = -1;
    }

    private boolean isWorth(ChainState state, int lap) {
        return lap < LAPS || LAPS * efforts.around(state.tree, keys, state.stop) > lap + 0.5;
    }

    /** An extra lap is a chain on the states in which the stop is worth it, so a move out of those is taken back. */
    private void follow(ChainState state, int lap) {
        readTree(state);
        if (!isWorth(state, lap)) {
            state.journal.rollBack(0);
            readTree(state);
        }
    }

    /** A stop's tries are spread evenly over its laps, and only their last fraction is left to chance. */
    private static int triesInLap(Step step, double share, int lap, RandomGenerator random) {
        double tries = share * step.operator().weight();
        double whole = Math.floor(tries / LAPS);
        double rest = tries - LAPS * whole - lap;
        return (int) whole + (rest >= 1 || (rest > 0 && random.nextDouble() < rest) ? 1 : 0);
    }

    private void readTree(ChainState state) {
        MutableTree tree = state.tree;
        keys = efforts.ofClades().isEmpty() ? keys : Efforts.keys(state);
        for (int node : tree.order) {
            leastTips[node] =
                    tree.isTip(node) ? node : Math.min(leastTips[tree.left[node]], leastTips[tree.right[node]]);
        }
    }

    /** In pre-order, with the child that has the least tip first. Which is left depends on the moves so far, and must have no say. */
    private int next(MutableTree tree, int node) {
        if (!tree.isTip(node)) {
            return leastTips[tree.left[node]] == leastTips[node] ? tree.left[node] : tree.right[node];
        }
        int top = node;
        while (top != tree.root() && leastTips[top] != leastTips[tree.parent[top]]) {
            top = tree.parent[top];
        }
        return top == tree.root() ? top : tree.sibling(top);
    }
}
