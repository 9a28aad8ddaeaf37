package org.varve.inference.moves;

import java.util.Arrays;
import java.util.List;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Ridge;
import org.varve.inference.state.ParameterSpace;

/** Moves of parameters that are no translations. See "Parameters" in docs/methods.md. */
final class ParameterMoves {
    private ParameterMoves() {}

    /** A model's own move of its consecutive parameters. Its ratio is for values, so the coordinates' Jacobians are taken out again. */
    static Move inValues(ParameterSpace space, List<ModelParameter> moved, Ridge.Flow flow) {
        int[] parameters = space.indicesOf(moved);
        int first = space.firstValue(parameters[0]);
        return (state, step, random) -> {
            double[] values =
                    Arrays.copyOfRange(state.values, first, space.firstValue(parameters[parameters.length - 1] + 1));
            double logRatio = flow.apply(values, step, random);
            for (int i = 0; i < parameters.length && logRatio > Move.REJECT; i++) {
                int parameter = parameters[i];
                int from = space.firstValue(parameter);
                int to = space.firstValue(parameter + 1);
                if (!Arrays.equals(values, from - first, to - first, state.values, from, to)) {
                    logRatio += space.logJacobian(parameter, state.values);
                    double[] coordinates =
                            space.coordinatesFor(parameter, Arrays.copyOfRange(values, from - first, to - first));
                    int[] places = space.coordinatesOf(parameter);
                    for (int k = 0; k < places.length; k++) {
                        state.setCoordinate(places[k], coordinates[k]);
                    }
                    logRatio = state.deriveParameters()
                            ? logRatio - space.logJacobian(parameter, state.values)
                            : Move.REJECT;
                }
            }
            return logRatio;
        };
    }

    /**
     * Raises one partition's rate and no other's. Its share of the substitutions rises, which would lower every other
     * relative rate by one factor; all lengths take that factor up. So only this partition needs evaluating.
     *
     * @param share the index of the partition's share among the values
     * @param raising raises that share, with any parameters that follow it
     */
    static Move partitionRate(int share, Move raising, Move allLengths) {
        return (state, step, random) -> {
            double logFactor = Math.log(1 + state.values[share] * (Math.exp(step) - 1));
            double logRatio = raising.apply(state, step, random);
            return logRatio > Move.REJECT ? logRatio + allLengths.apply(state, logFactor, random) : logRatio;
        };
    }
}
