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

    private static DoubleVector all(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    /** out_i = (identity + w) x_i - w Σ x/k, with x = a ∘ b and the weights w from {@code first} on. */
    static void unordered(
            double identity,
            double[] weights,
            int first,
            int period,
            int states,
            double[] a,
            double[] b,
            double[] out,
            int from,
            int to) {
        if (states == 2) {
            binary(identity, weights, first, period, a, b, out, from, to);
            return;
        }
        double share = -1.0 / states;
        for (int at = from, lane = 0; at < to; at += states * WIDTH, lane = (lane + WIDTH) & (period - 1)) {
            DoubleVector sum = DoubleVector.zero(SPECIES);
            for (int state = 0; state < states; state++) {
                sum = load(a, at + state * WIDTH).fma(load(b, at + state * WIDTH), sum);
            }
            DoubleVector weight = load(weights, first + lane);
            DoubleVector keep = weight.add(all(identity));
            DoubleVector shared = sum.mul(weight.mul(all(share)));
            for (int state = 0; state < states; state++) {
                int i = at + state * WIDTH;
                load(a, i).mul(load(b, i)).fma(keep, shared).intoArray(out, i);
            }
        }
    }

    private static void binary(
            double identity,
            double[] weights,
            int first,
            int period,
            double[] a,
            double[] b,
            double[] out,
            int from,
            int to) {
        for (int at = from, lane = 0; at < to; at += 2 * WIDTH, lane = (lane + WIDTH) & (period - 1)) {
            DoubleVector x0 = load(a, at).mul(load(b, at));
            DoubleVector x1 = load(a, at + WIDTH).mul(load(b, at + WIDTH));
            DoubleVector weight = load(weights, first + lane);
            DoubleVector keep = weight.add(all(identity));
            DoubleVector shared = x0.add(x1).mul(weight.mul(all(-0.5)));
            x0.fma(keep, shared).intoArray(out, at);
            x1.fma(keep, shared).intoArray(out, at + WIDTH);
        }
    }

    /** For each distance from 0 to k, the sum of the k - 1 weights times their cosines. */
    static void byDistance(double[] cosines, double[] weights, int first, int period, int states, double[] out) {
        for (int distance = 0; distance <= states; distance++) {
            for (int lane = 0; lane < period; lane += WIDTH) {
                DoubleVector sum = DoubleVector.zero(SPECIES);
                for (int m = 0; m < states - 1; m++) {
                    sum = load(weights, first + m * period + lane).fma(all(cosines[distance * (states - 1) + m]), sum);
                }
                sum.intoArray(out, distance * period + lane);
            }
        }
    }

    /**
     * Ordered states are a walk between two mirrors, whose entry (i, j) is the sum of a term for i - j and one for its image. Rounding
     * may leave a probability below 0, where its size serves as well.
     */
    static void mirrored(double identity, double[] byDistance, int period, int states, double[] matrix) {
        for (int i = 0; i < states; i++) {
            for (int j = 0; j < states; j++) {
                int image = Math.min(i + j + 1, 2 * states - i - j - 1);
                for (int lane = 0; lane < period; lane += WIDTH) {
                    load(byDistance, Math.abs(i - j) * period + lane)
                            .add(all(i == j ? identity : 0))
                            .add(load(byDistance, image * period + lane))
                            .intoArray(matrix, (i * states + j) * period + lane);
                }
            }
        }
        for (int i = 0; identity > 0 && i < matrix.length; i += WIDTH) {
            load(matrix, i).abs().intoArray(matrix, i);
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
