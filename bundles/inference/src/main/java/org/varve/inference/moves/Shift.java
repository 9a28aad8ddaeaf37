package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;

/** Moves some coordinates in proportion, and some log lengths of one clock: a translation, whose Jacobian is 1. */
record Shift(String name, int[] coordinates, double[] weights, Footprint footprint) implements Move {
    private static Shift of(
            String name, ChainState state, Map<Integer, Double> weights, int[] clocks, int[] forks, int[] branches) {
        int[] coordinates =
                weights.keySet().stream().mapToInt(Integer::intValue).toArray();
        int[] parameters = Arrays.stream(coordinates)
                .map(state.space::parameterAt)
                .distinct()
                .toArray();
        boolean agePrior = Arrays.stream(parameters)
                .mapToObj(state.space::parameter)
                .anyMatch(state.model.chronology().parameters()::contains);
        return new Shift(
                name,
                coordinates,
                weights.values().stream().mapToDouble(Double::doubleValue).toArray(),
                new Footprint(Footprint.NONE, parameters, agePrior, clocks, forks, branches));
    }

    /** One branch's length. */
    static Shift ofBranch(ChainState state, int clock, int branch) {
        return of(
                "branch length",
                state,
                Map.of(),
                new int[] {clock},
                Footprint.forksAt(state.topology, branch),
                new int[] {branch});
    }

    /** Coordinates of parameters that no clock has, each with its weight. */
    static Shift ofParameters(String name, ChainState state, Map<Integer, Double> weights) {
        return of(name, state, weights, Footprint.NONE, Footprint.NONE, Footprint.NONE);
    }

    /** A clock's parameter, with the lengths as they are. */
    static Shift ofClockParameter(ChainState state, int clock, int parameter) {
        return of(
                state.space.parameter(parameter).name() + ", lengths fixed",
                state,
                Map.of(state.space.coordinatesOf(parameter)[clock], 1.0),
                new int[] {clock},
                Footprint.allForks(state.topology),
                Footprint.NONE);
    }

    /** Every length of a clock, with its mean rate if that is free, and any parameters that follow them. */
    static Shift ofAllLengths(String name, ChainState state, int clock, int meanRate, Map<Integer, Double> following) {
        Map<Integer, Double> weights = new TreeMap<>(following);
        if (state.space.parameter(meanRate).isFree()) {
            weights.put(state.space.coordinatesOf(meanRate)[clock], 1.0);
        }
        return of(
                name,
                state,
                weights,
                new int[] {clock},
                Footprint.allForks(state.topology),
                Footprint.allBranches(state.topology));
    }

    @Override
    public double apply(ChainState state, double step) {
        for (int i = 0; i < coordinates.length; i++) {
            state.shift(state.coordinates, coordinates[i], weights[i] * step);
        }
        for (int branch : footprint.branches()) {
            state.shift(state.logLengths[footprint.clocks()[0]], branch, step);
        }
        return state.updateParameters(footprint) ? 0 : Double.NEGATIVE_INFINITY;
    }
}
