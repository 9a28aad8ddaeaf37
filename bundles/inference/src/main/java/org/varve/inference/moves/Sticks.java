package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A simplex's log ratios to its last part, as the log odds of each part against all that come later in an order. Those are
 * independent under any Dirichlet density, and the map's Jacobian is 1.
 *
 * @param first the place of its first log ratio among some variables
 */
record Sticks(int first, int[] order) {
    /** From the smallest part to the largest, as these variables have them. */
    static Sticks rising(int first, int parts, double[] variables) {
        return new Sticks(
                first,
                IntStream.range(0, parts)
                        .boxed()
                        .sorted(Comparator.comparingDouble(part -> part == parts - 1 ? 0 : variables[first + part]))
                        .mapToInt(Integer::intValue)
                        .toArray());
    }

    void toOdds(double[] variables) {
        int last = order.length - 1;
        double[] logs = Arrays.copyOfRange(variables, first, first + order.length);
        logs[last] = 0;
        double later = logs[order[last]];
        for (int k = last - 1; k >= 0; k--) {
            variables[first + k] = logs[order[k]] - later;
            later = LengthMoves.logSum(later, logs[order[k]]);
        }
    }

    void toRatios(double[] variables) {
        int last = order.length - 1;
        double[] logs = new double[order.length];
        double later = 0;
        for (int k = last - 1; k >= 0; k--) {
            logs[order[k]] = variables[first + k] + later;
            later = LengthMoves.logSum(later, logs[order[k]]);
        }
        for (int part = 0; part < last; part++) {
            variables[first + part] = logs[part] - logs[last];
        }
    }
}
