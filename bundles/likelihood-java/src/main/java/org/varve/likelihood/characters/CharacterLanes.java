package org.varve.likelihood.characters;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector arithmetic on one group's part of a partial, which is stored as [vector][state][lane]. Each lane is one
 * column in one rate category, so lanes never mix. Coefficients differ by lane, and repeat after a {@code period} of lanes.
 */
final class CharacterLanes {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    static final int WIDTH = SPECIES.length();

    private CharacterLanes() {}

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    /** out_i = keep x_i + spread Σ x, with x = a ∘ b. The coefficients are keep, and then spread. */
    static void unordered(
            double[] coefficients, int period, int states, double[] a, double[] b, double[] out, int from, int to) {
        if (states == 2) {
            binary(coefficients, period, a, b, out, from, to);
            return;
        }
        for (int at = from, lane = 0; at < to; at += states * WIDTH, lane = (lane + WIDTH) & (period - 1)) {
            DoubleVector sum = DoubleVector.zero(SPECIES);
            for (int state = 0; state < states; state++) {
                sum = load(a, at + state * WIDTH).fma(load(b, at + state * WIDTH), sum);
            }
            DoubleVector keep = load(coefficients, lane);
            DoubleVector shared = sum.mul(load(coefficients, period + lane));
            for (int state = 0; state < states; state++) {
                int i = at + state * WIDTH;
                load(a, i).mul(load(b, i)).fma(keep, shared).intoArray(out, i);
            }
        }
    }

    private static void binary(
            double[] coefficients, int period, double[] a, double[] b, double[] out, int from, int to) {
        for (int at = from, lane = 0; at < to; at += 2 * WIDTH, lane = (lane + WIDTH) & (period - 1)) {
            DoubleVector x0 = load(a, at).mul(load(b, at));
            DoubleVector x1 = load(a, at + WIDTH).mul(load(b, at + WIDTH));
            DoubleVector keep = load(coefficients, lane);
            DoubleVector shared = x0.add(x1).mul(load(coefficients, period + lane));
            x0.fma(keep, shared).intoArray(out, at);
            x1.fma(keep, shared).intoArray(out, at + WIDTH);
        }
    }

    /** out = M (a ∘ b), where the coefficients are M by rows. */
    static void ordered(
            double[] coefficients, int period, int states, double[] a, double[] b, double[] out, int from, int to) {
        for (int at = from, lane = 0; at < to; at += states * WIDTH, lane = (lane + WIDTH) & (period - 1)) {
            for (int row = 0; row < states; row++) {
                DoubleVector sum = DoubleVector.zero(SPECIES);
                for (int state = 0; state < states; state++) {
                    int i = at + state * WIDTH;
                    sum = load(a, i)
                            .mul(load(b, i))
                            .fma(load(coefficients, (row * states + state) * period + lane), sum);
                }
                sum.intoArray(out, at + row * WIDTH);
            }
        }
    }

    /** Writes each lane's Σ a_i b_i c_i, from the start of {@code sums}. */
    static void contract(int states, double[] a, double[] b, double[] c, double[] sums, int from, int to) {
        for (int at = from, lane = 0; at < to; at += states * WIDTH, lane += WIDTH) {
            DoubleVector sum = DoubleVector.zero(SPECIES);
            for (int state = 0; state < states; state++) {
                int i = at + state * WIDTH;
                sum = load(a, i).mul(load(b, i)).fma(load(c, i), sum);
            }
            sum.intoArray(sums, lane);
        }
    }
}
