package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SiteModel;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.RelativeRates;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;
import org.varve.inference.state.ParameterSpace;

/** What one partition alone sees: the coordinates of its own parameters and, last, the log length of its tree. */
final class PartitionVariables {
    final List<ModelParameter> parameters;

    private final int[] coordinates;
    private final int partition;
    private final int clock;
    private final BitSet taxa;
    private final RelativeRates rates;
    private final Move rate;
    private final int[] below;

    private PartitionVariables(ChainState state, Links links, int partition, Move rate) {
        Partition own = state.model.partitions().get(partition);
        SiteModel sites = own.model();
        this.partition = partition;
        this.rate = rate;
        clock = own.clock();
        taxa = own.patterns().observedTaxa();
        rates = new RelativeRates(state.model.data(), state.space);
        below = new int[state.tree.nodes()];
        parameters = sites.parameters().stream()
                .filter(parameter -> parameter.isFree()
                        && !links.isLinked(parameter)
                        && !sites.profileWeights().equals(Optional.of(parameter))
                        && !followsJump(sites, parameter, state.space))
                .toList();
        coordinates = Arrays.stream(state.space.indicesOf(parameters))
                .flatMap(parameter -> Arrays.stream(state.space.coordinatesOf(parameter)))
                .toArray();
    }

    /** A jump between models changes what the exchange rates mean, and the frequencies are tied to those. */
    private static boolean followsJump(SiteModel sites, ModelParameter parameter, ParameterSpace space) {
        return sites.jump().isPresent()
                && (parameter.domain() == Domain.SIMPLEX
                        || space.firstValue(space.indexOf(parameter)) == SubstitutionOperators.label(sites, space));
    }

    /** Empty if no move raises the partition's rate alone. */
    static Optional<PartitionVariables> of(ChainState state, Links links, int partition) {
        return RateMoves.ofPartitions(state, partition)
                .map(rate -> new PartitionVariables(state, links, partition, rate));
    }

    /** One for each simplex, in the order that it has among these variables. */
    List<Sticks> sticks(double[] variables) {
        List<Sticks> sticks = new ArrayList<>();
        int first = 0;
        for (ModelParameter parameter : parameters) {
            if (parameter.domain() == Domain.SIMPLEX) {
                sticks.add(Sticks.rising(first, parameter.size(), variables));
            }
            first += parameter.size() - (parameter.domain() == Domain.SIMPLEX ? 1 : 0);
        }
        return sticks;
    }

    double[] read(ChainState state) {
        double[] variables = new double[coordinates.length + 1];
        Arrays.setAll(variables, k -> k < coordinates.length ? state.coordinates[coordinates[k]] : logLength(state));
        return variables;
    }

    /** Takes a state from the variables that it has to others, as a {@link Move} does. */
    double move(ChainState state, double[] from, double[] to, RandomGenerator random) {
        double[] shift = new double[from.length];
        Arrays.setAll(shift, k -> to[k] - from[k]);
        return Arrays.stream(shift).allMatch(Double::isFinite) && new Direction(coordinates, shift).follow(state, 1)
                ? rate.apply(state, shift[coordinates.length], random)
                : Move.REJECT;
    }

    /** Only the branches between taxa that have the partition count. */
    private double logLength(ChainState state) {
        MutableTree tree = state.tree;
        int all = taxa.cardinality();
        double length = 0;
        for (int node : tree.order) {
            below[node] = !tree.isTip(node) ? below[tree.left[node]] + below[tree.right[node]] : taxa.get(node) ? 1 : 0;
            length += below[node] > 0 && below[node] < all ? state.length(clock, node) : 0;
        }
        return Math.log(length * rates.of(partition, state.values));
    }
}
