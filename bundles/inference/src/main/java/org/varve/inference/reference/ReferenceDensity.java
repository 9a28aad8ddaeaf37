package org.varve.inference.reference;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.GammaRates;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Memo;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.CladeKeys;

/** A fitted reference at one chain's state. */
final class ReferenceDensity implements ReferenceTerms {
    /** Gamma rates give lengths of all but 0 a real probability, so the reference stays above 0 there: by this share of an edge's mean. */
    private static final double FLOOR = 0.05;

    private final boolean lengthsMayVanish;
    private final FittedReference fitted;
    private final ChainState state;
    private final MutableTree tree;
    private final LogPrior prior;
    private final DoubleSupplier parameters;
    private final Memo[] lengths;
    private final Memo logLengths;
    private final long[] keys;
    private final int[] sizes;
    private final boolean[] holdsFirst;
    private final long[] knownDivisions;
    private final double[] divisionTerms;

    ReferenceDensity(FittedReference fitted, ChainState state, LogPrior prior) {
        this.fitted = fitted;
        this.state = state;
        this.prior = prior;
        tree = state.tree;
        lengthsMayVanish = state.isRelaxed() && state.rateDensity(0) instanceof GammaRates;
        parameters = fitted.parameters.overPrior(state, prior);
        int nodes = tree.nodes();
        lengths = Stream.generate(() -> new Memo(nodes, Math::exp))
                .limit(state.logLengths.length)
                .toArray(Memo[]::new);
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
    @Override
    public double overPrior() {
        for (int node : tree.order) {
            if (!tree.isTip(node)) {
                keys[node] = keys[tree.left[node]] + keys[tree.right[node]];
                sizes[node] = sizes[tree.left[node]] + sizes[tree.right[node]];
                holdsFirst[node] = holdsFirst[tree.left[node]] || holdsFirst[tree.right[node]];
            }
        }
        double sum = -prior.ofLengths();
        for (int node = 0; node < keys.length; node++) {
            if (node != tree.root()) {
                sum += (node == tree.left[tree.root()] ? 0 : edgeTerm(node))
                        + (tree.isTip(node) ? 0 : divisionTerm(node));
            }
        }
        return sum + parameters.getAsDouble();
    }

    private double edgeTerm(int node) {
        int otherHalf = tree.parent[node] == tree.root() ? tree.sibling(node) : -1;
        double length = 0;
        for (int clock = 0; clock < lengths.length; clock++) {
            double[] own = state.logLengths[clock];
            length += (lengths[clock].of(node, own[node])
                            + (otherHalf < 0 ? 0 : lengths[clock].of(otherHalf, own[otherHalf])))
                    / lengths.length;
        }
        FittedReference.Edge edge = fitted.edge(holdsFirst[node] ? keys[tree.root()] - keys[node] : keys[node]);
        // In a likelihood's place, a shape below 1 would be a pole that the prior may not tame.
        double power = state.model.isDated() ? Math.max(0, edge.shape() - 1) : edge.shape() - 1;
        double floor = lengthsMayVanish ? FLOOR * edge.shape() / edge.rate() : 0;
        return edge.logConstant() + power * logLengths.of(node, length + floor) - edge.rate() * length;
    }

    /** Of a node's three sides, the two without the first taxon. */
    private double divisionTerm(int node) {
        CladeDistribution topologies = fitted.topologies;
        if (topologies == null) {
            return 0;
        }
        int first = holdsFirst[tree.left[node]] ? tree.right[node] : tree.left[node];
        int other = tree.sibling(first);
        long second = holdsFirst[node] ? keys[tree.root()] - keys[node] : keys[other];
        long division = CladeDistribution.division(keys[first], second);
        if (knownDivisions[node] != division) {
            knownDivisions[node] = division;
            divisionTerms[node] = topologies.logProbability(
                    keys[first], sizes[first], second, holdsFirst[node] ? tree.tips - sizes[node] : sizes[other]);
        }
        return divisionTerms[node];
    }
}
