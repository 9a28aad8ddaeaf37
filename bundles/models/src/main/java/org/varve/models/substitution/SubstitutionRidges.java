package org.varve.models.substitution;

import java.util.BitSet;
import java.util.function.IntPredicate;
import org.varve.api.model.Ridge;

/** The directions that sequences leave open among a reversible model's parameters. See "Parameters" in docs/methods.md. */
final class SubstitutionRidges {
    private static final int AG = 1;
    private static final int CT = 4;

    private SubstitutionRidges() {}

    /**
     * More invariant sites leave the others more alike. The variance of all sites' rates is (1 + 1/α) / (1 - p) - 1, and this
     * keeps it or, since a few categories understate it, the same with 2 or 4 for the first 1. The shape follows p among the values.
     */
    static Ridge keepingVariance(int invariant) {
        return new Ridge("invariant and alpha", 4, false, (values, step, random) -> {
            double factor = Math.exp(step);
            double offset = 1 << random.nextInt(3);
            double before = values[invariant + 1];
            values[invariant] = 1 - (1 - values[invariant]) * factor;
            values[invariant + 1] = 1 / ((offset + 1 / before) * factor - offset);
            return values[invariant] > 0 && values[invariant + 1] > 0
                    ? 2 * (step + Math.log(values[invariant + 1] / before))
                    : Double.NEGATIVE_INFINITY;
        });
    }

    /** Raises a state's frequency and lowers its exchange rates, which come first, so that as many substitutions are expected of each kind. */
    static Ridge keepingFlows(int firstFrequency, int states, int state) {
        BitSet pairs = new BitSet();
        for (int from = 0, pair = 0; from < states; from++) {
            for (int to = from + 1; to < states; to++) {
                pairs.set(pair++, from == state || to == state);
            }
        }
        return new Ridge(
                "a frequency and its exchange rates",
                0.4,
                false,
                (values, step, random) -> raise(values, firstFrequency, states, k -> k == state, step)
                        + raise(values, 0, states * (states - 1) / 2, pairs::get, -step));
    }

    /** Saturated sites fix the number of transversions, and leave that of transitions open. */
    static Ridge byTransitions() {
        return new Ridge(
                "partition rate, by transitions",
                1,
                true,
                (values, step, random) -> raise(values, 0, 6, k -> k == AG || k == CT, step));
    }

    /** Multiplies some parts of a simplex by e^δ, and renormalises. The Jacobian is the product of the new parts over the old. */
    private static double raise(double[] values, int first, int size, IntPredicate raised, double step) {
        double factor = Math.exp(step);
        double total = 0;
        double logJacobian = 0;
        for (int k = 0; k < size; k++) {
            values[first + k] *= raised.test(k) ? factor : 1;
            logJacobian += raised.test(k) ? step : 0;
            total += values[first + k];
        }
        for (int k = 0; k < size; k++) {
            values[first + k] /= total;
        }
        return logJacobian - size * Math.log(total);
    }
}
