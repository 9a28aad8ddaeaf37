package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.model.Chronology;
import org.varve.api.model.ModelParameter;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
import org.varve.phylo.Topology;

/**
 * Multiplies some ages by one factor. Either the branch lengths stay, and the likelihood with them, or the rates do.
 * Parameters that have a dimension of time can be scaled along.
 */
public final class ScaleAges implements Move {
    /** What the move holds fixed on the branches whose durations change. */
    public enum Keep {
        LENGTHS,
        RATES
    }

    private final String name;
    private final Keep keep;
    private final int[] nodes;
    private final int[] branches;
    private final int[] coordinates;
    private final double[] powers;
    private final Footprint footprint;

    ScaleAges(String what, ChainState state, BitSet owners, Keep keep, List<ModelParameter> along) {
        name = what + ", " + keep.name().toLowerCase(Locale.ROOT) + " fixed";
        this.keep = keep;
        Topology topology = state.topology;
        Chronology chronology = state.model.chronology();
        nodes = owners.stream().flatMap(state::sharing).sorted().toArray();
        branches = Arrays.stream(nodes)
                .flatMap(node -> IntStream.of(node, topology.left(node), topology.right(node)))
                .filter(branch -> branch != topology.root())
                .sorted()
                .distinct()
                .toArray();
        List<ModelParameter> scaled = along.stream()
                .filter(parameter -> parameter.isFree() && parameter.timePower() != 0)
                .toList();
        int[] parameters = state.space.indicesOf(scaled);
        coordinates = Arrays.stream(parameters)
                .flatMap(parameter -> Arrays.stream(state.space.coordinatesOf(parameter)))
                .toArray();
        powers = scaled.stream()
                .flatMapToDouble(
                        parameter -> DoubleStream.generate(parameter::timePower).limit(parameter.size()))
                .toArray();
        footprint = new Footprint(
                owners.stream().toArray(),
                parameters,
                scaled.stream().anyMatch(chronology.parameters()::contains),
                IntStream.range(0, state.logLengths.length).toArray(),
                Footprint.forksAt(topology, branches),
                keep == Keep.RATES ? branches : Footprint.NONE);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Footprint footprint() {
        return footprint;
    }

    @Override
    public double apply(ChainState state, double step) {
        double factor = Math.exp(step);
        for (int node : nodes) {
            state.journal.set(state.ages, node, state.ages[node] * factor);
        }
        for (int branch : branches) {
            double duration = state.duration(branch);
            if (!(duration > 0 && duration < Double.MAX_VALUE)) {
                return Double.NEGATIVE_INFINITY;
            }
        }
        if (state.logLengths.length > 0) {
            for (int branch : branches) {
                double stretch = state.journal.replace(state.logDurations, branch, Math.log(state.duration(branch)));
                for (int clock = 0; keep == Keep.RATES && clock < state.logLengths.length; clock++) {
                    state.shift(state.logLengths[clock], branch, stretch);
                }
            }
        }
        for (int i = 0; i < coordinates.length; i++) {
            state.shift(state.coordinates, coordinates[i], powers[i] * step);
        }
        return state.updateParameters(footprint) ? footprint.owners().length * step : Double.NEGATIVE_INFINITY;
    }
}
