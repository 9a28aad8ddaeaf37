package org.varve.inference.trees;

import java.util.Arrays;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.varve.api.model.Branches;
import org.varve.api.model.Clocks;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.TreeDraw;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/**
 * Where a chain over topologies is. A proposal is made on a copy, which is the only undo. An unrooted tree hangs from
 * one tip: that is the root's left child, with the length 0, and the right child carries the length of their edge.
 */
final class TreeState {
    static final int EVERYWHERE = -1;

    final int tips;
    final int[] left;
    final int[] right;
    final int[] parent;
    int root;
    final double[] ages;

    /** By clock and node. The root's have no meaning. */
    final double[][] lengths;

    final double[] coordinates;

    /** The nodes, depth first, each after its children. This and all below are derived. */
    final int[] order;

    final int[] calibratedNodes;
    final double[] values;
    final double[] parameterTerms;
    final double[] logLikelihoods;
    double logPrior;
    double logJacobian;
    double logBias;
    double logReference;

    /** Whether the move changed the topology. */
    boolean reshaped;

    /** An internal node beside what the move changed, at which the likelihood is quickest; or {@link #EVERYWHERE}. */
    int focus;

    private final int[] stack;

    TreeState(TreeModel model, ParameterSpace space) {
        tips = model.tips();
        int nodes = 2 * tips - 1;
        left = new int[nodes];
        right = new int[nodes];
        parent = new int[nodes];
        order = new int[nodes];
        stack = new int[nodes];
        ages = new double[nodes];
        Clocks clocks = model.clocks();
        lengths = new double[clocks != null ? clocks.count() : model.isDated() ? 0 : 1][nodes];
        coordinates = new double[space.coordinateCount()];
        values = new double[space.valueCount()];
        parameterTerms = new double[2 * space.count()];
        logLikelihoods = new double[model.partitions().size()];
        calibratedNodes = new int
                [model.branches() instanceof Branches.Dated dated
                        ? dated.calibrated().size()
                        : 0];
    }

    void copyFrom(TreeState other) {
        int nodes = order.length;
        System.arraycopy(other.left, 0, left, 0, nodes);
        System.arraycopy(other.right, 0, right, 0, nodes);
        System.arraycopy(other.parent, 0, parent, 0, nodes);
        System.arraycopy(other.order, 0, order, 0, nodes);
        System.arraycopy(other.ages, 0, ages, 0, nodes);
        for (int clock = 0; clock < lengths.length; clock++) {
            System.arraycopy(other.lengths[clock], 0, lengths[clock], 0, nodes);
        }
        System.arraycopy(other.coordinates, 0, coordinates, 0, coordinates.length);
        System.arraycopy(other.values, 0, values, 0, values.length);
        System.arraycopy(other.parameterTerms, 0, parameterTerms, 0, parameterTerms.length);
        System.arraycopy(other.logLikelihoods, 0, logLikelihoods, 0, logLikelihoods.length);
        System.arraycopy(other.calibratedNodes, 0, calibratedNodes, 0, calibratedNodes.length);
        root = other.root;
        focus = EVERYWHERE;
        reshaped = false;
        logPrior = other.logPrior;
        logJacobian = other.logJacobian;
        logBias = other.logBias;
        logReference = other.logReference;
    }

    int nodes() {
        return order.length;
    }

    boolean isTip(int node) {
        return node < tips;
    }

    int sibling(int node) {
        return left[parent[node]] + right[parent[node]] - node;
    }

    double duration(int node) {
        return ages[parent[node]] - ages[node];
    }

    /** The age of an internal node's older child. */
    double floor(int node) {
        return Math.max(ages[left[node]], ages[right[node]]);
    }

    /** Whether a node is the other or lies below it. */
    boolean isWithin(int node, int ancestor) {
        int above = node;
        while (above >= 0 && above != ancestor) {
            above = parent[above];
        }
        return above >= 0;
    }

    double logLikelihood() {
        double sum = 0;
        for (double term : logLikelihoods) {
            sum += term;
        }
        return sum;
    }

    void adopt(int node, int first, int second) {
        left[node] = first;
        right[node] = second;
        parent[first] = node;
        parent[second] = node;
        reshaped = true;
    }

    /** Puts one node where another is in the tree. */
    void replace(int old, int node) {
        int above = parent[old];
        parent[node] = above;
        if (above < 0) {
            root = node;
        } else {
            (left[above] == old ? left : right)[above] = node;
        }
    }

    /** Moves the root onto the branch of a grandchild, which keeps a share of its length. The unrooted tree stays. */
    void shiftRoot(int grandchild, IntToDoubleFunction keptByClock) {
        int middle = parent[grandchild];
        int other = sibling(middle);
        adopt(middle, other, sibling(grandchild));
        adopt(root, grandchild, middle);
        for (int clock = 0; clock < lengths.length; clock++) {
            double[] own = lengths[clock];
            double kept = keptByClock.applyAsDouble(clock);
            own[other] += own[middle];
            own[middle] = (1 - kept) * own[grandchild];
            own[grandchild] *= kept;
        }
    }

    /** Hangs an unrooted tree from a tip. */
    void hangFrom(int tip) {
        int depth = 0;
        for (int node = tip; parent[node] != root; node = parent[node]) {
            stack[depth++] = node;
        }
        while (depth > 0) {
            shiftRoot(stack[--depth], clock -> 0);
        }
        adopt(root, tip, sibling(tip));
        lengths[0][right[root]] += lengths[0][tip];
        lengths[0][tip] = 0;
    }

    void reorder() {
        int waiting = 0;
        stack[waiting++] = root;
        for (int i = order.length - 1; i >= 0; i--) {
            order[i] = stack[--waiting];
            if (!isTip(order[i])) {
                stack[waiting++] = left[order[i]];
                stack[waiting++] = right[order[i]];
            }
        }
    }

    void setTopology(Topology topology) {
        for (int node = tips; node < nodes(); node++) {
            adopt(node, topology.left(node), topology.right(node));
        }
        root = topology.root();
        parent[root] = -1;
    }

    TreeDraw draw(Taxa taxa) {
        int[] number = new int[nodes()];
        int[][] children = new int[2][tips - 1];
        double[] meanLengths = new double[nodes()];
        double[] numberedAges = new double[nodes()];
        int forks = 0;
        for (int node : order) {
            number[node] = isTip(node) ? node : tips + forks;
            if (!isTip(node)) {
                children[0][forks] = number[left[node]];
                children[1][forks++] = number[right[node]];
            }
            numberedAges[number[node]] = ages[node];
            for (int clock = 0; clock < lengths.length && node != root; clock++) {
                meanLengths[number[node]] += lengths[clock][node] / lengths.length;
            }
        }
        return new TreeDraw(
                new Topology(taxa, children[0], children[1]),
                meanLengths,
                numberedAges,
                values.clone(),
                logPrior,
                logLikelihood(),
                logReference);
    }

    void save(String prefix, Map<String, double[]> arrays) {
        arrays.put(
                prefix + "children",
                IntStream.range(tips, nodes())
                        .flatMap(node -> IntStream.of(left[node], right[node]))
                        .asDoubleStream()
                        .toArray());
        arrays.put(prefix + "root", new double[] {root});
        arrays.put(prefix + "ages", ages.clone());
        arrays.put(
                prefix + "lengths",
                Arrays.stream(lengths).flatMapToDouble(Arrays::stream).toArray());
        arrays.put(prefix + "coordinates", coordinates.clone());
        arrays.put(prefix + "terms", new double[] {logPrior, logLikelihood()});
    }

    void load(String prefix, Snapshot snapshot) {
        double[] children = snapshot.get(prefix + "children");
        for (int fork = 0; fork < tips - 1; fork++) {
            adopt(tips + fork, (int) children[2 * fork], (int) children[2 * fork + 1]);
        }
        root = (int) snapshot.get(prefix + "root")[0];
        parent[root] = -1;
        System.arraycopy(snapshot.get(prefix + "ages"), 0, ages, 0, nodes());
        for (int clock = 0; clock < lengths.length; clock++) {
            System.arraycopy(snapshot.get(prefix + "lengths"), clock * nodes(), lengths[clock], 0, nodes());
        }
        System.arraycopy(snapshot.get(prefix + "coordinates"), 0, coordinates, 0, coordinates.length);
    }
}
