package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Ridge;
import org.varve.inference.state.ParameterSpace;

/** Moves of parameters that are no translations. See "Parameters" in docs/methods.md. */
final class ParameterMoves {
    private ParameterMoves() {}

    static Move inValues(ParameterSpace space, List<ModelParameter> moved, Ridge.Flow flow) {
        return inValues(space, moved, moved, flow);
    }

    /**
     * A model's own move of its parameters. Its ratio is for values, so the coordinates' Jacobians are taken out again.
     *
     * @param movable a step that changes any other parameter is refused, as its reverse would be
     */
    static Move inValues(
            ParameterSpace space, List<ModelParameter> all, List<ModelParameter> movable, Ridge.Flow flow) {
        int[] parameters = space.indicesOf(all);
        int[] indices = space.allValuesOf(all);
        BitSet allowed = new BitSet();
        Arrays.stream(space.indicesOf(movable)).forEach(allowed::set);
        return (state, step, random) -> {
            if (step == 0) {
                // Costs are read from such a step, and must not depend on which values its rounding would change.
                return 0;
            }
            double[] values = new double[indices.length];
            Arrays.setAll(values, k -> state.values[indices[k]]);
            double logRatio = flow.apply(values, step, random);
            for (int i = 0, first = 0; i < parameters.length && logRatio > Move.REJECT; i++) {
                int parameter = parameters[i];
                int from = space.firstValue(parameter);
                int size = space.firstValue(parameter + 1) - from;
                if (!Arrays.equals(values, first, first + size, state.values, from, from + size)) {
                    if (!allowed.get(parameter)) {
                        return Move.REJECT;
                    }
                    logRatio += space.logJacobian(parameter, state.values);
                    double[] coordinates =
                            space.coordinatesFor(parameter, Arrays.copyOfRange(values, first, first + size));
                    int[] places = space.coordinatesOf(parameter);
                    for (int k = 0; k < places.length; k++) {
                        state.setCoordinate(places[k], coordinates[k]);
                    }
                    logRatio = state.deriveParameters()
                            ? logRatio - space.logJacobian(parameter, state.values)
                            : Move.REJECT;
                }
                first += size;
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
