package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Derived;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.CladeKeys;

/**
 * The likelihood of any state, from partials that look up and down each branch. Each partial is filed under a key of all
 * that it depends on, so none is ever stale, and a move need not say what it changed. The steps are bound by memory, so a
 * rejected move's partials are simply overwritten, and a change to the whole tree goes through a few buffers that stay in cache.
 */
public final class KeptPartials implements Likelihood {
    private static final int NONE = PartialsKernel.NONE;

    /** About how many steps of pruning a move in one place takes. */
    private static final int LOCAL_STEPS = 4;

    private final int nodes;
    private final List<Part> parts = new ArrayList<>();
    private final RelativeRates relativeRates;
    private final long[][] upKeysByClock;
    private final long[][] downKeysByClock;
    private final int[] path;
    private final int[] reached;
    private final double[] results;

    public KeptPartials(Model model, ParameterSpace space, LikelihoodBackend backend) {
        nodes = 2 * model.tips() - 1;
        model.partitions().forEach(partition -> parts.add(new Part(partition, space, backend)));
        relativeRates = new RelativeRates(model.data(), space);
        int clocks =
                1 + model.partitions().stream().mapToInt(Partition::clock).max().orElse(0);
        upKeysByClock = new long[clocks][nodes];
        downKeysByClock = new long[clocks][nodes];
        path = new int[nodes];
        reached = new int[parts.size()];
        results = new double[parts.size()];
    }

    @Override
    public double rise(ChainState state, Reach reach) {
        Changes changes = state.changes;
        boolean whole =
                changes.focus < 0 || changes.parameters.size() > 0 || changes.lengths.size() > nodes / 2 + LOCAL_STEPS;
        double before = value(state);
        evaluate(state, reach, whole);
        // From a start whose likelihood underflows, any step is progress.
        return before == Double.NEGATIVE_INFINITY ? 0 : value(state) - before;
    }

    @Override
    public double value(ChainState state) {
        double sum = 0;
        for (double term : state.logLikelihoods) {
            sum += term;
        }
        return sum;
    }

    @Override
    public void refresh(ChainState state) {
        evaluate(state, Reach.ALL, true);
    }

    @Override
    public boolean isCostly() {
        return true;
    }

    private void evaluate(ChainState state, Reach reach, boolean whole) {
        int depth = whole ? 0 : tracePath(state);
        long patterns = 0;
        int count = 0;
        for (int index = 0, keyed = -1; index < parts.size(); index++) {
            Partition partition = parts.get(index).partition;
            if (reach.covers(index, partition)) {
                reached[count++] = index;
                patterns += partition.patterns().count();
                if (!whole && keyed != partition.clock()) {
                    keyed = partition.clock();
                    makeKeys(state, keyed, depth);
                }
            }
        }
        Parallel.forEach(count, patterns * (whole ? nodes : LOCAL_STEPS), i -> {
            Part part = parts.get(reached[i]);
            double rate = relativeRates.of(reached[i], state.values);
            results[i] = whole ? part.evaluateWhole(state, rate) : part.evaluate(state, rate, depth);
        });
        for (int i = 0; i < count; i++) {
            state.journal.set(state.logLikelihoods, reached[i], results[i]);
        }
    }

    /** Lists the nodes from the focus up to the root, and counts them. */
    private int tracePath(ChainState state) {
        int depth = 0;
        for (int node = state.changes.focus; node != state.tree.root(); node = state.tree.parent[node]) {
            path[depth++] = node;
        }
        return depth;
    }

    private static long key(long below, double value) {
        return CladeKeys.scramble(below * 0x2545F4914F6CDD1DL + Double.doubleToRawLongBits(value));
    }

    private void makeKeys(ChainState state, int clock, int depth) {
        double[] logLengths = state.logLengths[clock];
        long[] upKeys = upKeysByClock[clock];
        long[] downKeys = downKeysByClock[clock];
        for (int node : state.tree.order) {
            upKeys[node] = key(
                    state.tree.isTip(node)
                            ? CladeKeys.of(node)
                            : upKeys[state.tree.left[node]] + upKeys[state.tree.right[node]],
                    logLengths[node]);
        }
        long above = 0;
        for (int i = depth - 1; i >= 0; i--) {
            above = key(above + upKeys[state.tree.sibling(path[i])], logLengths[path[i]]);
            downKeys[path[i]] = above;
        }
    }

    @Override
    public void close() {
        parts.forEach(part -> part.kernel.close());
    }

    /** One partition's buffers: each node's own, then each node's from above, and then the spare ones. */
    private final class Part {
        private final Partition partition;
        private final PartialsKernel kernel;
        private final int[] ownValues;
        private final long[] keys = new long[2 * nodes];
        private final int[] missing = new int[nodes];
        private final int[] spareBuffers = new int[nodes];
        private final Derived<SiteProcess> processes;
        private long modelKey;

        Part(Partition partition, ParameterSpace space, LikelihoodBackend backend) {
            this.partition = partition;
            kernel =
                    backend.openPartials(partition.patterns(), partition.model().categories(), 3 * nodes);
            ownValues = space.allValuesOf(partition.model().parameters());
            processes = ExactLikelihood.process(partition, space);
        }

        /** Whether a buffer must be filled for this key, which it is then taken to have. */
        private boolean claim(int buffer, long key) {
            boolean stale = keys[buffer] != key + modelKey;
            keys[buffer] = key + modelKey;
            return stale;
        }

        /** Depth first, with the finished subtrees at the start of the spare buffers and the next free one after them. */
        double evaluateWhole(ChainState state, double rate) {
            SiteProcess process = processes.of(state.values);
            double[] logLengths = state.logLengths[partition.clock()];
            Arrays.setAll(spareBuffers, index -> 2 * nodes + index);
            int finished = 0;
            for (int i = 0; i < nodes - 1; i++) {
                int node = state.tree.order[i];
                int target = spareBuffers[finished];
                if (state.tree.isTip(node)) {
                    kernel.tip(target, node, rate * Math.exp(logLengths[node]), process);
                    finished++;
                } else {
                    kernel.join(
                            target,
                            spareBuffers[finished - 2],
                            spareBuffers[finished - 1],
                            rate * Math.exp(logLengths[node]),
                            process);
                    spareBuffers[finished] = spareBuffers[finished - 2];
                    spareBuffers[--finished - 1] = target;
                }
            }
            return kernel.logLikelihood(spareBuffers[0], spareBuffers[1], NONE, process);
        }

        double evaluate(ChainState state, double rate, int depth) {
            SiteProcess process = processes.of(state.values);
            modelKey = key(1, rate);
            for (int i : ownValues) {
                modelKey = key(modelKey, state.values[i]);
            }
            double[] logLengths = state.logLengths[partition.clock()];
            // Climb to the nearest partial from above that is there, and come back down.
            int level = 0;
            while (level < depth && claim(nodes + path[level], downKeysByClock[partition.clock()][path[level]])) {
                level++;
            }
            int above = level < depth ? nodes + path[level] : NONE;
            while (level > 0) {
                int node = path[--level];
                kernel.join(
                        nodes + node,
                        up(state, state.tree.sibling(node), logLengths, rate, process),
                        above,
                        rate * Math.exp(logLengths[node]),
                        process);
                above = nodes + node;
            }
            return kernel.logLikelihood(
                    up(state, state.tree.left[state.changes.focus], logLengths, rate, process),
                    up(state, state.tree.right[state.changes.focus], logLengths, rate, process),
                    above,
                    process);
        }

        /** Brings a node's own buffer up to date, with all below it that is stale. */
        private int up(ChainState state, int top, double[] logLengths, double rate, SiteProcess process) {
            int count = 0;
            int waiting = nodes;
            // The stale nodes fill the list from its start, depth first, and those yet to be seen wait at its end.
            missing[--waiting] = top;
            while (waiting < nodes) {
                int node = missing[waiting++];
                if (claim(node, upKeysByClock[partition.clock()][node])) {
                    missing[count++] = node;
                    if (!state.tree.isTip(node)) {
                        missing[--waiting] = state.tree.left[node];
                        missing[--waiting] = state.tree.right[node];
                    }
                }
            }
            while (count > 0) {
                int node = missing[--count];
                if (state.tree.isTip(node)) {
                    kernel.tip(node, node, rate * Math.exp(logLengths[node]), process);
                } else {
                    kernel.join(
                            node,
                            state.tree.left[node],
                            state.tree.right[node],
                            rate * Math.exp(logLengths[node]),
                            process);
                }
            }
            return top;
        }
    }
}
