package org.varve.inference.moves;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.varve.api.model.ModelParameter;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;

/** Coordinates of parameters that move in proportion: a translation, whose Jacobian is 1. */
record Direction(int[] coordinates, double[] weights) implements Move {
    static final Direction NONE = of(Map.of());

    static Direction of(Map<Integer, Double> weights) {
        return new Direction(
                weights.keySet().stream().mapToInt(Integer::intValue).toArray(),
                weights.values().stream().mapToDouble(Double::doubleValue).toArray());
    }

    /** How these parameters change with the unit of time. */
    static Direction withTime(ParameterSpace space, List<ModelParameter> parameters) {
        Map<Integer, Double> weights = new TreeMap<>();
        parameters.stream()
                .filter(parameter -> parameter.timePower() != 0)
                .forEach(parameter -> Arrays.stream(space.coordinatesOf(space.indexOf(parameter)))
                        .forEach(coordinate -> weights.put(coordinate, parameter.timePower())));
        return of(weights);
    }

    Direction times(double factor) {
        return new Direction(
                coordinates,
                Arrays.stream(weights).map(weight -> factor * weight).toArray());
    }

    /** False if a value is then out of range. */
    boolean follow(ChainState state, double step) {
        for (int i = 0; i < coordinates.length; i++) {
            state.setCoordinate(coordinates[i], state.coordinates[coordinates[i]] + weights[i] * step);
        }
        return coordinates.length == 0 || state.deriveParameters();
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        return follow(state, step) ? 0 : REJECT;
    }
}
