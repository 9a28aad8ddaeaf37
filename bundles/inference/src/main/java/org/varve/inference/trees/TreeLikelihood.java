package org.varve.inference.trees;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
 * that it depends on, so none is ever stale, and a move need not say what it changed. Each has two buffers, and one of
 * them is held for the accepted state.
 */
final class TreeLikelihood implements AutoCloseable {
    private static final int NONE = PartialsKernel.NONE;

    private final int nodes;
    private final List<Part> parts = new ArrayList<>();
    private final RelativeRates relativeRates;
    private final long[] upKeys;
    private final long[] downKeys;
    private final int[] path;
    private final int[] missing;
    private final int[] upBuffers;

    TreeLikelihood(TreeModel model, ParameterSpace space, LikelihoodBackend backend) {
        nodes = 2 * model.tips() - 1;
        model.partitions().forEach(partition -> parts.add(new Part(partition, space, backend)));
        relativeRates = new RelativeRates(model.data(), space);
        upKeys = new long[nodes];
        downKeys = new long[nodes];
        path = new int[nodes];
        missing = new int[nodes];
        upBuffers = new int[nodes];
    }

    /** Sets the state's log likelihoods for a range of partitions. */
    void evaluate(TreeState state, int from, int to) {
        int depth = 0;
        for (int node = state.focus; node != state.root; node = state.parent[node]) {
            path[depth++] = node;
        }
        for (int index = from, keyed = -1; index < to; index++) {
            Part part = parts.get(index);
            if (keyed != part.partition.clock()) {
                keyed = part.partition.clock();
                makeKeys(state, state.lengths[keyed], depth);
            }
            state.logLikelihoods[index] = part.evaluate(state, relativeRates.of(index, state.values), depth);
        }
    }

    /** Holds on to what the last evaluation of these partitions used. */
    void hold(int from, int to) {
        for (int index = from; index < to; index++) {
            parts.get(index).hold();
        }
    }

    private static long key(long below, double value) {
        return CladeKeys.scramble(below * 0x2545F4914F6CDD1DL + Double.doubleToRawLongBits(value));
    }

    private void makeKeys(TreeState state, double[] lengths, int depth) {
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
                sum += kernel.logLikelihood(topology, lengths, part.process(state.values));
            }
        }
        return sum;
    }

    @Override
    public void close() {
        parts.forEach(part -> part.kernel.close());
    }

    /** One partition's buffers. Slot k has the buffers 2k and 2k + 1: first the nodes' own, then those from above, then the process. */
    private final class Part {
        private final Partition partition;
        private final PartialsKernel kernel;
        private final int firstValue;
        private final int lastValue;
        private final long[] keys = new long[4 * nodes + 2];
        private final byte[] held = new byte[2 * nodes + 1];
        private final @Nullable SiteProcess[] processes = new SiteProcess[2];
        private final IntArrayList used = new IntArrayList();
        private long modelKey;

        Part(Partition partition, ParameterSpace space, LikelihoodBackend backend) {
            this.partition = partition;
            kernel =
                    backend.openPartials(partition.patterns(), partition.model().categories(), 4 * nodes);
            int[] parameters = space.indicesOf(partition.model().parameters());
            firstValue = space.firstValue(parameters[0]);
            lastValue = space.firstValue(parameters[parameters.length - 1] + 1);
        }

        /** The buffer that has this key; or else the complement of the one that must now be filled for it. */
        private int find(int slot, long key) {
            int buffer = keys[2 * slot] == key
                    ? 2 * slot
                    : keys[2 * slot + 1] == key ? 2 * slot + 1 : ~(2 * slot + 1 - held[slot]);
            used.add(buffer < 0 ? ~buffer : buffer);
            keys[buffer < 0 ? ~buffer : buffer] = key;
            return buffer;
        }

        void hold() {
            for (int i = 0; i < used.size(); i++) {
                held[used.getInt(i) / 2] = (byte) (used.getInt(i) % 2);
            }
        }

        SiteProcess process(double[] values) {
            modelKey = 1;
            for (int i = firstValue; i < lastValue; i++) {
                modelKey = key(modelKey, values[i]);
            }
            int buffer = find(2 * nodes, modelKey);
            if (buffer < 0) {
                buffer = ~buffer;
                processes[buffer % 2] = partition.model().process(Arrays.copyOfRange(values, firstValue, lastValue));
            }
            return requireNonNull(processes[buffer % 2]);
        }

        double evaluate(TreeState state, double rate, int depth) {
            used.clear();
            SiteProcess process = process(state.values);
            modelKey = key(modelKey, rate);
            double[] lengths = state.lengths[partition.clock()];
            // Climb to the nearest partial from above that is there, and come back down.
            int above = NONE;
            int level = 0;
            for (; level < depth && above == NONE; level++) {
                int buffer = find(nodes + path[level], downKeys[path[level]] + modelKey);
                above = buffer >= 0 ? buffer : NONE;
            }
            for (level -= above == NONE ? 1 : 2; level >= 0; level--) {
                int node = path[level];
                int target = find(nodes + node, downKeys[node] + modelKey);
                kernel.join(
                        target,
                        up(state, state.sibling(node), lengths, rate, process),
                        above,
                        rate * lengths[node],
                        process);
                above = target;
            }
            int left = up(state, state.left[state.focus], lengths, rate, process);
            return kernel.logLikelihood(
                    left, up(state, state.right[state.focus], lengths, rate, process), above, process);
        }

        private int up(TreeState state, int top, double[] lengths, double rate, SiteProcess process) {
            int count = note(top, 0);
            for (int i = 0; i < count; i++) {
                if (!state.isTip(missing[i])) {
                    count = note(state.right[missing[i]], note(state.left[missing[i]], count));
                }
            }
            while (count > 0) {
                int node = missing[--count];
                if (state.isTip(node)) {
                    kernel.tip(upBuffers[node], node, rate * lengths[node], process);
                } else {
                    kernel.join(
                            upBuffers[node],
                            upBuffers[state.left[node]],
                            upBuffers[state.right[node]],
                            rate * lengths[node],
                            process);
                }
            }
            return upBuffers[top];
        }

        /** Finds a node's buffer, lists the node if that must be filled, and returns the list's new length. */
        private int note(int node, int count) {
            int buffer = find(node, upKeys[node] + modelKey);
            upBuffers[node] = buffer < 0 ? ~buffer : buffer;
            if (buffer >= 0) {
                return count;
            }
            missing[count] = node;
            return count + 1;
        }
    }
}
