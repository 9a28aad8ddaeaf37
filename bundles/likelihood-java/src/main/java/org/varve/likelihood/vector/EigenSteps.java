package org.varve.likelihood.vector;

import java.util.stream.IntStream;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.Alphabet;

/**
 * Steps of pruning for so few rows that a transition matrix would not pay. They go through the eigenbasis:
 * P x = x + V ((e^(λrt) - 1) ∘ V⁻¹ x). All rows have one rate, or each has its own.
 */
final class EigenSteps {
    private static final int[] CODE_PAIRS =
            IntStream.range(0, 32).map(code -> code << 16).toArray();

    private final Transitions transitions;

    /** V⁻¹ times each code. */
    private final Partial turnedCodes = new Partial();

    private final Partial turned = new Partial();
    private final Partial factors = new Partial();
    private Partial codes = new Partial();
    private Transitions.Bounds bounds = new Transitions.Bounds(0, 0, 0);
    private double[] exponents = {};
    private int rates;
    private int[] withFactors = {};

    EigenSteps(Transitions transitions) {
        this.transitions = transitions;
    }

    /** Follows a load of one component's matrices. Its rate is multiplied by each of these. */
    void load(Alphabet alphabet, double[] multipliers, Partial codeTable, Partial nothing) {
        StateLanes lanes = transitions.lanes();
        codes = codeTable;
        rates = multipliers.length;
        int mostRows = Math.max(rates, alphabet.codes());
        exponents = new double[VectorMath.inGroups(rates * lanes.size)];
        withFactors = new int[mostRows];
        double slowest = Double.POSITIVE_INFINITY;
        double fastest = 0;
        for (int row = 0; row < rates; row++) {
            slowest = Math.min(slowest, multipliers[row]);
            fastest = Math.max(fastest, multipliers[row]);
            for (int k = 0; k < lanes.states; k++) {
                exponents[row * lanes.size + k] = transitions.exponent(k) * multipliers[row];
            }
        }
        Transitions.Bounds unit = transitions.bounds();
        bounds = new Transitions.Bounds(slowest * unit.slowest(), fastest * unit.fastest(), unit.rarest());
        turned.reserve(lanes, mostRows);
        factors.reserve(lanes, rates);
        lanes.propagate(
                transitions.data,
                transitions.inverseVectors(),
                codes,
                nothing,
                CODE_PAIRS,
                alphabet.codes(),
                turnedCodes.reserve(lanes, alphabet.codes()));
    }

    Transitions.Bounds bounds() {
        return bounds;
    }

    /** As {@link Partial#join} does. */
    void join(Partial target, double length, Partial first, Partial second, int[] pairs) {
        StateLanes lanes = transitions.lanes();
        int count = pairs.length;
        target.prepare(lanes, bounds, length, first, second, pairs);
        VectorMath.expm1(length, exponents, factors.array, factors.at, exponents.length);
        boolean tip = first == codes;
        for (int row = 0; row < count; row++) {
            withFactors[row] = (tip ? pairs[row] : row << 16) | (rates > 1 ? row : 0);
        }
        if (!tip) {
            lanes.propagate(transitions.data, transitions.inverseVectors(), first, second, pairs, count, turned);
        }
        lanes.propagate(
                transitions.data,
                transitions.vectors(),
                tip ? turnedCodes : turned,
                factors,
                withFactors,
                count,
                target);
        lanes.addProducts(first, second, pairs, target);
    }
}
