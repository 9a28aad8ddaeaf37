package org.varve.likelihood.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector arithmetic. Each lane is one rate category, so lanes never mix, and results do not depend on the vector
 * width. A partial is stored as [state][lane], and a matrix as [row][column][lane]. A pair packs the indices of two
 * partials, the left in its upper 16 bits.
 */
final class Lanes {
    static final VectorSpecies<Double> SPECIES =
            DoubleVector.SPECIES_PREFERRED.length() >= 4 ? DoubleVector.SPECIES_256 : DoubleVector.SPECIES_128;

    static final int WIDTH = SPECIES.length();

    private Lanes() {}

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    /** out = P (left ∘ right) for four states: the inner loop of the whole program. */
    static void propagateNucleotides(double[] matrix, double[] left, double[] right, int[] pairs, double[] out) {
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * 4 * WIDTH;
            int r = (pairs[c] & 0xFFFF) * 4 * WIDTH;
            int o = c * 4 * WIDTH;
            DoubleVector x0 = load(left, l).mul(load(right, r));
            DoubleVector x1 = load(left, l + WIDTH).mul(load(right, r + WIDTH));
            DoubleVector x2 = load(left, l + 2 * WIDTH).mul(load(right, r + 2 * WIDTH));
            DoubleVector x3 = load(left, l + 3 * WIDTH).mul(load(right, r + 3 * WIDTH));
            for (int i = 0; i < 4; i++) {
                int m = i * 4 * WIDTH;
                DoubleVector sum = x0.mul(load(matrix, m));
                sum = x1.fma(load(matrix, m + WIDTH), sum);
                sum = x2.fma(load(matrix, m + 2 * WIDTH), sum);
                x3.fma(load(matrix, m + 3 * WIDTH), sum).intoArray(out, o + i * WIDTH);
            }
        }
    }

    /** out = left ∘ right. */
    static void multiply(double[] left, double[] right, int[] pairs, int states, double[] out) {
        int size = states * WIDTH;
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * size;
            int r = (pairs[c] & 0xFFFF) * size;
            for (int i = 0; i < size; i += WIDTH) {
                load(left, l + i).mul(load(right, r + i)).intoArray(out, c * size + i);
            }
        }
    }

    /** out = M in, for a multiple of four states. Four rows of two partials at a time keep the multipliers busy. */
    static void transform(double[] matrix, double[] in, int count, int states, double[] out) {
        int size = states * WIDTH;
        for (int c = 0; c < count; c += 2) {
            int first = c * size;
            int second = Math.min(c + 1, count - 1) * size;
            for (int row = 0; row < states; row += 4) {
                transformRows(matrix, row, in, first, second, size, out);
            }
        }
    }

    private static void transformRows(
            double[] matrix, int row, double[] in, int first, int second, int size, double[] out) {
        DoubleVector a0 = DoubleVector.zero(SPECIES);
        DoubleVector a1 = a0;
        DoubleVector a2 = a0;
        DoubleVector a3 = a0;
        DoubleVector b0 = a0;
        DoubleVector b1 = a0;
        DoubleVector b2 = a0;
        DoubleVector b3 = a0;
        int m = row * size;
        for (int j = 0; j < size; j += WIDTH) {
            DoubleVector x = load(in, first + j);
            DoubleVector y = load(in, second + j);
            DoubleVector p0 = load(matrix, m + j);
            a0 = p0.fma(x, a0);
            b0 = p0.fma(y, b0);
            DoubleVector p1 = load(matrix, m + size + j);
            a1 = p1.fma(x, a1);
            b1 = p1.fma(y, b1);
            DoubleVector p2 = load(matrix, m + 2 * size + j);
            a2 = p2.fma(x, a2);
            b2 = p2.fma(y, b2);
            DoubleVector p3 = load(matrix, m + 3 * size + j);
            a3 = p3.fma(x, a3);
            b3 = p3.fma(y, b3);
        }
        int o = row * WIDTH;
        a0.intoArray(out, first + o);
        a1.intoArray(out, first + o + WIDTH);
        a2.intoArray(out, first + o + 2 * WIDTH);
        a3.intoArray(out, first + o + 3 * WIDTH);
        b0.intoArray(out, second + o);
        b1.intoArray(out, second + o + WIDTH);
        b2.intoArray(out, second + o + 2 * WIDTH);
        b3.intoArray(out, second + o + 3 * WIDTH);
    }

    /** out = Σ_i weight_i left_i right_i: one vector per pair. */
    static void contract(double[] weights, double[] left, double[] right, int[] pairs, int states, double[] out) {
        int size = states * WIDTH;
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * size;
            int r = (pairs[c] & 0xFFFF) * size;
            DoubleVector sum = DoubleVector.zero(SPECIES);
            for (int i = 0; i < size; i += WIDTH) {
                sum = load(left, l + i).mul(load(right, r + i)).fma(load(weights, i), sum);
            }
            sum.intoArray(out, c * WIDTH);
        }
    }

    /** The adjoint of {@link #multiply}: each child's adjoint gains the product's, times the other child. */
    static void scatter(
            double[] adjoint,
            double[] left,
            double[] right,
            int[] pairs,
            int states,
            double[] leftAdjoint,
            double[] rightAdjoint) {
        int size = states * WIDTH;
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * size;
            int r = (pairs[c] & 0xFFFF) * size;
            for (int i = 0; i < size; i += WIDTH) {
                DoubleVector a = load(adjoint, c * size + i);
                a.fma(load(right, r + i), load(leftAdjoint, l + i)).intoArray(leftAdjoint, l + i);
                a.fma(load(left, l + i), load(rightAdjoint, r + i)).intoArray(rightAdjoint, r + i);
            }
        }
    }

    /** Adds Σ a ∘ b over the first {@code length} entries to one vector of {@code sums}. */
    static void addDot(double[] a, double[] b, int length, double[] sums, int at) {
        DoubleVector even = load(sums, at);
        DoubleVector odd = DoubleVector.zero(SPECIES);
        for (int i = 0; i < length; i += 2 * WIDTH) {
            even = load(a, i).fma(load(b, i), even);
            odd = load(a, i + WIDTH).fma(load(b, i + WIDTH), odd);
        }
        even.add(odd).intoArray(sums, at);
    }

    /** out = start + Σ_k factor_k projection_k, by entry. The absolute value removes the sign of a rounding error. */
    static void combine(double[] start, double[] projections, double[] factors, int terms, double[] out) {
        for (int i = 0; i < out.length; i += WIDTH) {
            DoubleVector sum = DoubleVector.zero(SPECIES);
            for (int k = 0; k < terms; k++) {
                sum = load(factors, k * WIDTH).fma(load(projections, i * terms + k * WIDTH), sum);
            }
            sum.add(load(start, i)).abs().intoArray(out, i);
        }
    }
}
