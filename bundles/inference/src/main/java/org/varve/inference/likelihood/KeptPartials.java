package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Derived;
import org.varve.inference.state.ParameterSpace;

/**
 * The likelihood of any state, from partials that look up and down each branch. Each partial is filed under a key of all
 * that it depends on, so none is ever stale, and a move need not say what it changed. The steps are bound by memory, so a
 * rejected move's partials are simply overwritten, and a change to the whole tree goes through a few buffers that stay in cache.
 */
public final class KeptPartials implements Likelihood {
    private static final int NONE = PartialsKernel.NONE;

    /** About how many steps of pruning a move in one place takes. */
    private static final int LOCAL_STEPS = 4;

    private static final int KNOWN_TREES = 256;

    private final int nodes;
    private final List<Part> parts = new ArrayList<>();
    private final RelativeRates relativeRates;
    private final int[] reached;
    private final DoubleSupplier[] results;

    public KeptPartials(Model model, ParameterSpace space, LikelihoodBackend backend) {
        nodes = 2 * model.tips() - 1;
        LikelihoodBackend batched = backend.batched();
        Map<List<Object>, SeenTree> trees = new HashMap<>();
        for (Partition partition : model.partitions()) {
            BitSet taxa = model.taxaSeenBy(partition);
            SeenTree tree = trees.computeIfAbsent(
                    List.of(partition.clock(), taxa), key -> new SeenTree(partition.clock(), taxa, model.tips()));
            parts.add(new Part(tree.isPruned ? partition.on(taxa) : partition, tree, space, batched));
        }
        relativeRates = new RelativeRates(model.data(), space);
        reached = new int[parts.size()];
        results = new DoubleSupplier[parts.size()];
    }

    @Override
    public double rise(ChainState state, Reach reach) {
        Changes changes = state.changes;
        boolean whole =
                changes.focus < 0 || changes.parameters.size() > 0 || changes.lengths.size() > nodes / 2 + LOCAL_STEPS;
        double before = value(state);
        evaluate(state, reach, whole, true);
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
        evaluate(state, Reach.ALL, true, false);
    }

    @Override
    public boolean isCostly() {
        return true;
    }

    private void evaluate(ChainState state, Reach reach, boolean whole, boolean recalls) {
        long patterns = 0;
        int count = 0;
        SeenTree read = null;
        for (int index = 0; index < parts.size(); index++) {
            Part part = parts.get(index);
            if (reach.covers(index, part.partition)) {
                reached[count++] = index;
                patterns += part.partition.patterns().count();
                if (!part.tree.equals(read)) {
                    read = part.tree;
                    read.read(state, whole && !read.isPruned);
                }
            }
        }
        Parallel.forEach(count, patterns * (whole ? nodes : LOCAL_STEPS), i -> {
            Part part = parts.get(reached[i]);
            double rate = relativeRates.of(reached[i], state.values);
            results[i] = part.evaluate(state, rate, whole, recalls);
        });
        for (int i = 0; i < count; i++) {
            state.journal.set(state.logLikelihoods, reached[i], results[i].getAsDouble());
        }
    }

    @Override
    public void close() {
        parts.forEach(part -> part.kernel.close());
    }

    /** One partition's buffers: each node's own, then each node's from above, and then the spare ones. */
    private final class Part {
        private final Partition partition;
        private final SeenTree tree;
        private final PartialsKernel kernel;

        /** Each tip's number among the taxa that the tree has. */
        private final int[] taxonOf;

        /** The likelihoods of the last few pruned trees, by their keys. */
        private final long[] knownKeys = new long[KNOWN_TREES];

        private final DoubleSupplier[] known = new DoubleSupplier[KNOWN_TREES];
        private final int[] ownValues;
        private final long[] keys = new long[2 * nodes];
        private final int[] missing = new int[nodes];
        private final int[] spareBuffers = new int[nodes];
        private final Derived<SiteProcess> processes;
        private long modelKey;

        Part(Partition partition, SeenTree tree, ParameterSpace space, LikelihoodBackend backend) {
            this.partition = partition;
            this.tree = tree;
            taxonOf = IntStream.range(0, tree.taxa.length())
                    .map(tip -> tree.taxa.get(0, tip).cardinality())
                    .toArray();
            kernel = VariableSites.openPartials(
                    backend, partition.patterns(), partition.model().categories(), 3 * nodes);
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
        DoubleSupplier evaluateWhole(ChainState state, double rate) {
            SiteProcess process = processes.of(state.values);
            Arrays.setAll(spareBuffers, index -> 2 * nodes + index);
            int finished = 0;
            for (int i = 0; i < tree.size - 1; i++) {
                int node = tree.order[i];
                int target = spareBuffers[finished];
                if (state.tree.isTip(node)) {
                    kernel.tip(target, taxonOf[node], rate * tree.length(node), process);
                    finished++;
                } else {
                    kernel.join(
                            target,
                            spareBuffers[finished - 2],
                            spareBuffers[finished - 1],
                            rate * tree.length(node),
                            process);
                    spareBuffers[finished] = spareBuffers[finished - 2];
                    spareBuffers[--finished - 1] = target;
                }
            }
            return kernel.request(spareBuffers[0], spareBuffers[1], NONE, process);
        }

        DoubleSupplier evaluate(ChainState state, double rate, boolean whole, boolean recalls) {
            modelKey = SeenTree.key(1, rate);
            for (int i : ownValues) {
                modelKey = SeenTree.key(modelKey, state.values[i]);
            }
            long key = modelKey + tree.upKeys[tree.root()];
            int slot = (int) key & (KNOWN_TREES - 1);
            if (!(recalls && tree.isPruned && knownKeys[slot] == key)) {
                known[slot] = whole ? evaluateWhole(state, rate) : fromPartials(state, rate);
                knownKeys[slot] = key;
            }
            return known[slot];
        }

        private DoubleSupplier fromPartials(ChainState state, double rate) {
            SiteProcess process = processes.of(state.values);
            // Climb to the nearest partial from above that is there, and come back down.
            int level = 0;
            while (level < tree.depth && claim(nodes + tree.path[level], tree.downKeys[tree.path[level]])) {
                level++;
            }
            int above = level < tree.depth ? nodes + tree.path[level] : NONE;
            while (level > 0) {
                int node = tree.path[--level];
                kernel.join(
                        nodes + node,
                        up(state, tree.sibling(node), rate, process),
                        above,
                        rate * tree.length(node),
                        process);
                above = nodes + node;
            }
            return kernel.request(
                    up(state, tree.left[tree.focus], rate, process),
                    up(state, tree.right[tree.focus], rate, process),
                    above,
                    process);
        }

        /** Brings a node's own buffer up to date, with all below it that is stale. */
        private int up(ChainState state, int top, double rate, SiteProcess process) {
            int count = 0;
            int waiting = nodes;
            // The stale nodes fill the list from its start, depth first, and those yet to be seen wait at its end.
            missing[--waiting] = top;
            while (waiting < nodes) {
                int node = missing[waiting++];
                if (claim(node, tree.upKeys[node])) {
                    missing[count++] = node;
                    if (!state.tree.isTip(node)) {
                        missing[--waiting] = tree.left[node];
                        missing[--waiting] = tree.right[node];
                    }
                }
            }
            while (count > 0) {
                int node = missing[--count];
                if (state.tree.isTip(node)) {
                    kernel.tip(node, taxonOf[node], rate * tree.length(node), process);
                } else {
                    kernel.join(node, tree.left[node], tree.right[node], rate * tree.length(node), process);
                }
            }
            return top;
        }
    }
}
