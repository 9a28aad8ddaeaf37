package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SiteModel;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.RelativeRates;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** What one partition alone sees: the coordinates of its own parameters and, last, the log length of its tree. */
final class PartitionVariables {
    final int[] coordinates;
    private final int partition;
    private final int clock;
    private final BitSet taxa;
    private final RelativeRates rates;
    private final int[] below;

    PartitionVariables(ChainState state, int partition) {
        Model model = state.model;
        Partition own = model.partitions().get(partition);
        SiteModel sites = own.model();
        Links links = new Links(model);
        this.partition = partition;
        clock = own.clock();
        taxa = own.patterns().observedTaxa();
        rates = new RelativeRates(model.data(), state.space);
        below = new int[state.tree.nodes()];
        int label = SequenceOperators.label(sites, state.space);
        coordinates = sites.parameters().stream()
                .filter(parameter -> parameter.isFree() && !links.isLinked(parameter))
                .mapToInt(state.space::indexOf)
                .filter(parameter -> state.space.firstValue(parameter) != label)
                .flatMap(parameter -> Arrays.stream(state.space.coordinatesOf(parameter)))
                .toArray();
    }

    double[] of(ChainState state) {
        double[] variables = new double[coordinates.length + 1];
        Arrays.setAll(variables, k -> k < coordinates.length ? state.coordinates[coordinates[k]] : logLength(state));
        return variables;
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
