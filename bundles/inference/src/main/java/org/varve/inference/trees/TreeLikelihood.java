package org.varve.inference.trees;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Partition;
import org.varve.api.model.TreeModel;
import org.varve.inference.likelihood.RelativeRates;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/**
 * The likelihood of any state, from partials that look up and down each branch. Each partial is filed under a key of all
 * that it depends on, so none is ever stale, and a move need not say what it changed. The steps are bound by memory, so a
 * rejected move's partials are simply overwritten, and a change to the whole tree goes through a few buffers that stay in cache.
 */
final class TreeLikelihood implements AutoCloseable {
    private static final int NONE = PartialsKernel.NONE;

    /** About how many steps of pruning a move in one place takes. */
    private static final int LOCAL_STEPS = 4;

    private final int nodes;
    private final List<Part> parts = new ArrayList<>();
    private final RelativeRates relativeRates;
    private final long[][] upKeysByClock;
    private final long[][] downKeysByClock;
    private final int[] path;

    TreeLikelihood(TreeModel model, ParameterSpace space, LikelihoodBackend backend) {
        nodes = 2 * model.tips() - 1;
        model.partitions().forEach(partition -> parts.add(new Part(partition, space, backend)));
        relativeRates = new RelativeRates(model.data(), space);
        int clocks =
                1 + model.partitions().stream().mapToInt(Partition::clock).max().orElse(0);
        upKeysByClock = new long[clocks][nodes];
        downKeysByClock = new long[clocks][nodes];
        path = new int[nodes];
    }

    /** Sets the state's log likelihoods for a range of partitions. */
    void evaluate(TreeState state, int from, int to) {
        boolean whole = state.focus == TreeState.EVERYWHERE;
        int depth = whole ? 0 : tracePath(state);
        long patterns = 0;
        for (int index = from, keyed = -1; index < to; index++) {
            Partition partition = parts.get(index).partition;
            patterns += partition.patterns().count();
            if (!whole && keyed != partition.clock()) {
                keyed = partition.clock();
                makeKeys(state, keyed, depth);
            }
        }
        Parallel.forEach(to - from, patterns * (whole ? nodes : LOCAL_STEPS), offset -> {
            int index = from + offset;
            double rate = relativeRates.of(index, state.values);
            state.logLikelihoods[index] = whole
                    ? parts.get(index).evaluateWhole(state, rate)
                    : parts.get(index).evaluate(state, rate, depth);
        });
    }

    /** Lists the nodes from the focus up to the root, and counts them. */
    private int tracePath(TreeState state) {
        int depth = 0;
        for (int node = state.focus; node != state.root; node = state.parent[node]) {
            path[depth++] = node;
        }
        return depth;
    }

    private static long key(long below, double value) {
        return CladeKeys.scramble(below * 0x2545F4914F6CDD1DL + Double.doubleToRawLongBits(value));
    }

    private void makeKeys(TreeState state, int clock, int depth) {
        double[] lengths = state.lengths[clock];
        long[] upKeys = upKeysByClock[clock];
        long[] downKeys = downKeysByClock[clock];
        for (int node : state.order) {
            upKeys[node] = key(
                    state.isTip(node) ? CladeKeys.of(node) : upKeys[state.left[node]] + upKeys[state.right[node]],
                    lengths[node]);
        }
        long above = 0;
        for (int i = depth - 1; i >= 0; i--) {
            above = key(above + upKeys[state.sibling(path[i])], lengths[path[i]]);
            downKeys[path[i]] = above;
        }
    }

    /** The same number from the backend's kernel for whole trees, which shares no partials with this. */
    double fromScratch(TreeState state, Taxa taxa, LikelihoodBackend backend) {
        Topology topology = state.draw(taxa).topology();
        double sum = 0;
        for (int index = 0; index < parts.size(); index++) {
            Part part = parts.get(index);
            double[] lengths = new double[nodes];
            int forks = 0;
            for (int node : state.order) {
                lengths[state.isTip(node) ? node : state.tips + forks++] = node == state.root
                        ? 0
                        : relativeRates.of(index, state.values) * state.lengths[part.partition.clock()][node];
            }
            try (LikelihoodKernel kernel = backend.open(
                    part.partition.patterns(), part.partition.model().categories())) {
                sum += kernel.logLikelihood(topology, lengths, part.processes.of(state.values));
            }
        }
        return sum;
    }

    @Override
    public void close() {
        parts.forEach(part -> part.kernel.close());
    }

    /** One partition's buffers: each node's own, then each node's from above, and then the spare ones. */
    private final class Part {
        private final Partition partition;
        private final PartialsKernel kernel;
        private final int firstValue;
        private final int lastValue;
        private final long[] keys = new long[2 * nodes];
        private final int[] missing = new int[nodes];
        private final int[] spareBuffers = new int[nodes];
        private final Rebound<SiteProcess> processes;
        private long modelKey;

        Part(Partition partition, ParameterSpace space, LikelihoodBackend backend) {
            this.partition = partition;
            kernel =
                    backend.openPartials(partition.patterns(), partition.model().categories(), 3 * nodes);
            int[] parameters = space.indicesOf(partition.model().parameters());
            firstValue = space.firstValue(parameters[0]);
            lastValue = space.firstValue(parameters[parameters.length - 1] + 1);
            processes = new Rebound<>(IntStream.range(firstValue, lastValue).toArray(), partition.model()::process);
        }

        /** Whether a buffer must be filled for this key, which it is then taken to have. */
        private boolean claim(int buffer, long key) {
            boolean stale = keys[buffer] != key + modelKey;
            keys[buffer] = key + modelKey;
            return stale;
        }

        /** Depth first, with the finished subtrees at the start of the spare buffers and the next free one after them. */
        double evaluateWhole(TreeState state, double rate) {
            SiteProcess process = processes.of(state.values);
            double[] lengths = state.lengths[partition.clock()];
            Arrays.setAll(spareBuffers, index -> 2 * nodes + index);
            int finished = 0;
            for (int i = 0; i < nodes - 1; i++) {
                int node = state.order[i];
                int target = spareBuffers[finished];
                if (state.isTip(node)) {
                    kernel.tip(target, node, rate * lengths[node], process);
                    finished++;
                } else {
                    kernel.join(
                            target,
                            spareBuffers[finished - 2],
                            spareBuffers[finished - 1],
                            rate * lengths[node],
                            process);
                    spareBuffers[finished] = spareBuffers[finished - 2];
                    spareBuffers[--finished - 1] = target;
                }
            }
            return kernel.logLikelihood(spareBuffers[0], spareBuffers[1], NONE, process);
        }

        double evaluate(TreeState state, double rate, int depth) {
            SiteProcess process = processes.of(state.values);
            modelKey = key(1, rate);
            for (int i = firstValue; i < lastValue; i++) {
                modelKey = key(modelKey, state.values[i]);
            }
            double[] lengths = state.lengths[partition.clock()];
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
                        up(state, state.sibling(node), lengths, rate, process),
                        above,
                        rate * lengths[node],
                        process);
                above = nodes + node;
            }
            return kernel.logLikelihood(
                    up(state, state.left[state.focus], lengths, rate, process),
                    up(state, state.right[state.focus], lengths, rate, process),
                    above,
                    process);
        }

        /** Brings a node's own buffer up to date, with all below it that is stale. */
        private int up(TreeState state, int top, double[] lengths, double rate, SiteProcess process) {
            int count = 0;
            int waiting = nodes;
            // The stale nodes fill the list from its start, depth first, and those yet to be seen wait at its end.
            missing[--waiting] = top;
            while (waiting < nodes) {
                int node = missing[waiting++];
                if (claim(node, upKeysByClock[partition.clock()][node])) {
                    missing[count++] = node;
                    if (!state.isTip(node)) {
                        missing[--waiting] = state.left[node];
                        missing[--waiting] = state.right[node];
                    }
                }
            }
            while (count > 0) {
                int node = missing[--count];
                if (state.isTip(node)) {
                    kernel.tip(node, node, rate * lengths[node], process);
                } else {
                    kernel.join(node, state.left[node], state.right[node], rate * lengths[node], process);
                }
            }
            return top;
        }
    }
}
