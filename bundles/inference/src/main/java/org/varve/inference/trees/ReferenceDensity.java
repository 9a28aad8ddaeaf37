package org.varve.inference.trees;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.model.TreeModel;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.CladeKeys;

/** A fitted reference at the states of one chain. */
final class ReferenceDensity {
    private final FittedReference fitted;
    private final boolean dated;
    private final int[] replacedParameters;
    private final List<Rebound<Double>> blocks;
    private final Memo logLengths;
    private final long[] keys;
    private final int[] sizes;
    private final boolean[] holdsFirst;
    private final long[] knownDivisions;
    private final double[] divisionTerms;

    ReferenceDensity(FittedReference fitted, TreeModel model, ParameterSpace space) {
        this.fitted = fitted;
        dated = model.isDated();
        replacedParameters = space.indicesOf(model.data().parameters());
        blocks = fitted.blocks.stream()
                .map(block -> new Rebound<>(block.coordinates(), block::logDensity))
                .toList();
        int nodes = 2 * model.tips() - 1;
        logLengths = new Memo(nodes, Math::log);
        keys = IntStream.range(0, nodes).mapToLong(CladeKeys::of).toArray();
        sizes = new int[nodes];
        Arrays.fill(sizes, 1);
        holdsFirst = new boolean[nodes];
        holdsFirst[0] = true;
        knownDivisions = new long[nodes];
        divisionTerms = new double[nodes];
    }

    /**
     * The log of the reference over the prior that it replaces: all of it in an unrooted model. A dated model keeps its
     * prior on trees and rates, and the reference's density of the unrooted tree stands in for the likelihood.
     */
    double overPrior(TreeState state) {
        for (int node : state.order) {
            if (!state.isTip(node)) {
                keys[node] = keys[state.left[node]] + keys[state.right[node]];
                sizes[node] = sizes[state.left[node]] + sizes[state.right[node]];
                holdsFirst[node] = holdsFirst[state.left[node]] || holdsFirst[state.right[node]];
            }
        }
        double sum = 0;
        for (int node = 0; node < keys.length; node++) {
            if (node != state.root) {
                sum += (node == state.left[state.root] ? 0 : edgeTerm(state, node))
                        + (state.isTip(node) ? 0 : divisionTerm(state, node));
            }
        }
        for (Rebound<Double> block : blocks) {
            sum += block.of(state.coordinates);
        }
        if (!dated) {
            return sum - state.logPrior - state.logJacobian;
        }
        for (int parameter : replacedParameters) {
            sum -= state.parameterTerms[2 * parameter] + state.parameterTerms[2 * parameter + 1];
        }
        return sum;
    }

    private double edgeTerm(TreeState state, int node) {
        double length = 0;
        for (double[] lengths : state.lengths) {
            length += (lengths[node] + (state.parent[node] == state.root ? lengths[state.sibling(node)] : 0))
                    / state.lengths.length;
        }
        FittedReference.Edge edge = fitted.edge(holdsFirst[node] ? keys[state.root] - keys[node] : keys[node]);
        // In a likelihood's place, a shape below 1 would be a pole that the prior may not tame.
        double power = dated ? Math.max(0, edge.shape() - 1) : edge.shape() - 1;
        return edge.logConstant() + power * logLengths.of(node, length) - edge.rate() * length;
    }

    /** Of a node's three sides, the two without the first taxon. */
    private double divisionTerm(TreeState state, int node) {
        CladeDistribution topologies = fitted.topologies;
        if (topologies == null) {
            return 0;
        }
        int first = holdsFirst[state.left[node]] ? state.right[node] : state.left[node];
        int other = state.sibling(first);
        long second = holdsFirst[node] ? keys[state.root] - keys[node] : keys[other];
        long division = CladeDistribution.division(keys[first], second);
        if (knownDivisions[node] != division) {
            knownDivisions[node] = division;
            divisionTerms[node] = topologies.logProbability(
                    keys[first], sizes[first], second, holdsFirst[node] ? state.tips - sizes[node] : sizes[other]);
        }
        return divisionTerms[node];
    }
}
