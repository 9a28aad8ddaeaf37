package org.varve.likelihood.vector;

import static org.varve.likelihood.arithmetic.VectorMath.SPECIES;
import static org.varve.likelihood.arithmetic.VectorMath.WIDTH;
import static org.varve.likelihood.arithmetic.VectorMath.all;
import static org.varve.likelihood.arithmetic.VectorMath.bounded;
import static org.varve.likelihood.arithmetic.VectorMath.load;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;

/** Twenty states of one component. Classes are multiplied by a matrix four at a time, with all sums in registers. */
final class AminoAcids extends StateLanes {
    static final int STATES = 20;
    static final int SIZE = (STATES + WIDTH - 1) / WIDTH * WIDTH;

    /** The classes that go through each stage together. They are few, so that one stage's loads overlap another's arithmetic. */
    private static final int BATCH = 8;

    /** A row of P beside one of Q fills whole vectors of any width. */
    private static final int BOTH = 2 * STATES;

    private static final int BOTH_MATRICES = Workspace.ORIGIN;
    private static final int PRODUCTS = BOTH_MATRICES + STATES * BOTH;

    static final StateLanes LANES = new AminoAcids();

    private AminoAcids() {
        super(STATES, 1, SIZE, SIZE, (STATES + BATCH + 1) * BOTH);
    }

    @Override
    void propagate(double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        for (int from = 0; from < count; from += BATCH) {
            int to = Math.min(count, from + BATCH);
            multiply(first, second, pairs, from, to, matrices);
            transform(matrices, p, SIZE, matrices, PRODUCTS, to - from, target.array, target.at + from * SIZE, false);
        }
    }

    private static void multiply(Rows first, Rows second, int[] pairs, int from, int to, double[] products) {
        double[] lefts = first.array;
        double[] rights = second.array;
        int firstAt = first.at;
        int secondAt = second.at;
        for (int c = from; c < to; c++) {
            int left = bounded(firstAt + (pairs[c] >>> 16) * SIZE);
            int right = bounded(secondAt + (pairs[c] & 0xFFFF) * SIZE);
            int out = PRODUCTS + (c & (BATCH - 1)) * SIZE;
            for (int state = 0; state < STATES; state += WIDTH) {
                load(lefts, left + state).mul(load(rights, right + state)).intoArray(products, out + state);
            }
        }
    }

    @Override
    void addProducts(Rows first, Rows second, int[] pairs, Rows target) {
        double[] lefts = first.array;
        double[] rights = second.array;
        double[] outs = target.array;
        int firstAt = first.at;
        int secondAt = second.at;
        int targetAt = target.at;
        for (int c = 0; c < pairs.length; c++) {
            int left = bounded(firstAt + (pairs[c] >>> 16) * SIZE);
            int right = bounded(secondAt + (pairs[c] & 0xFFFF) * SIZE);
            int out = bounded(targetAt + c * SIZE);
            for (int state = 0; state < STATES; state += WIDTH) {
                load(lefts, left + state)
                        .fma(load(rights, right + state), load(outs, out + state))
                        .abs()
                        .intoArray(outs, out + state);
            }
        }
    }

    @Override
    void reverse(double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        for (int j = 0; j < STATES; j++) {
            System.arraycopy(matrices, p + j * SIZE, matrices, BOTH_MATRICES + j * BOTH, STATES);
            System.arraycopy(matrices, q + j * SIZE, matrices, BOTH_MATRICES + j * BOTH + STATES, STATES);
        }
        Arrays.fill(sums, 0);
        for (int from = 0, leftsMet = 0, rightsMet = 0; from < pairs.length; from += BATCH) {
            int to = Math.min(pairs.length, from + BATCH);
            transform(
                    matrices,
                    BOTH_MATRICES,
                    BOTH,
                    adjoints.array(),
                    adjoints.own() + from * SIZE,
                    to - from,
                    matrices,
                    PRODUCTS,
                    false);
            addSlopes(
                    matrices, PRODUCTS + STATES, BOTH, partials.array(), partials.own() + from * SIZE, to - from, sums);
            leftsMet = scatter(
                    matrices,
                    pairs,
                    from,
                    to,
                    16,
                    leftsMet,
                    partials.array(),
                    partials.right(),
                    adjoints.array(),
                    adjoints.left());
            rightsMet = scatter(
                    matrices,
                    pairs,
                    from,
                    to,
                    0,
                    rightsMet,
                    partials.array(),
                    partials.left(),
                    adjoints.array(),
                    adjoints.right());
        }
    }

    @Override
    void reverseTip(double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        Arrays.fill(sums, 0);
        for (int from = 0; from < pairs.length; from += BATCH) {
            int count = Math.min(BATCH, pairs.length - from);
            transform(
                    matrices,
                    q,
                    SIZE,
                    adjoints.array(),
                    adjoints.own() + from * SIZE,
                    count,
                    matrices,
                    PRODUCTS,
                    false);
            addSlopes(matrices, PRODUCTS, SIZE, partials.array(), partials.own() + from * SIZE, count, sums);
        }
    }

    private static void addSlopes(
            double[] products, int first, int stride, double[] rows, int own, int count, double[] sums) {
        for (int i = 0; i < STATES; i += WIDTH) {
            DoubleVector sum = load(sums, i);
            for (int c = 0; c < count; c++) {
                sum = load(products, first + i + c * stride).fma(load(rows, own + i + c * SIZE), sum);
            }
            sum.intoArray(sums, i);
        }
    }

    /** Adds a batch's gains to the child whose classes are so far up in the pairs, and returns how many of those have been met. */
    private static int scatter(
            double[] products,
            int[] pairs,
            int from,
            int to,
            int shift,
            int metBefore,
            double[] rows,
            int sisters,
            double[] backs,
            int child) {
        int met = metBefore;
        for (int c = from; c < to; c++) {
            int turned = Integer.rotateRight(pairs[c], shift);
            int isOld = ((turned & 0xFFFF) - met) >> 31;
            met += 1 + isOld;
            int product = PRODUCTS + (c & (BATCH - 1)) * BOTH;
            int sister = bounded(sisters + (turned >>> 16) * SIZE);
            int back = bounded(child + (turned & 0xFFFF) * SIZE);
            int sum = bounded(back & isOld);
            for (int i = 0; i < STATES; i += WIDTH) {
                load(products, product + i)
                        .fma(load(rows, sister + i), load(backs, sum + i))
                        .intoArray(backs, back + i);
            }
        }
        return met;
    }

    /** Multiplies some rows by a matrix, and writes the result or adds it. Its rows and those of the result have {@code stride} entries. */
    static void transform(
            double[] matrices,
            int matrix,
            int stride,
            double[] rows,
            int in,
            int count,
            double[] outs,
            int out,
            boolean adding) {
        for (int c = 0; c < count; c += ROW_GROUP) {
            for (int i = 0; i < stride; ) {
                if (stride - i == 2 * WIDTH || stride - i == 4 * WIDTH) {
                    twoVectors(matrices, matrix + i, stride, rows, in + c * SIZE, outs, out + c * stride + i, adding);
                    i += 2 * WIDTH;
                } else {
                    threeVectors(matrices, matrix + i, stride, rows, in + c * SIZE, outs, out + c * stride + i, adding);
                    i += 3 * WIDTH;
                }
            }
        }
    }

    /** Twelve sums and their four factors are what sixteen registers hold. */
    private static void threeVectors(
            double[] matrices, int matrix, int stride, double[] rows, int in, double[] outs, int out, boolean adding) {
        DoubleVector a0 = DoubleVector.zero(SPECIES);
        DoubleVector a1 = a0;
        DoubleVector a2 = a0;
        DoubleVector b0 = a0;
        DoubleVector b1 = a0;
        DoubleVector b2 = a0;
        DoubleVector c0 = a0;
        DoubleVector c1 = a0;
        DoubleVector c2 = a0;
        DoubleVector d0 = a0;
        DoubleVector d1 = a0;
        DoubleVector d2 = a0;
        if (adding) {
            a0 = load(outs, out);
            a1 = load(outs, out + WIDTH);
            a2 = load(outs, out + 2 * WIDTH);
            b0 = load(outs, out + stride);
            b1 = load(outs, out + stride + WIDTH);
            b2 = load(outs, out + stride + 2 * WIDTH);
            c0 = load(outs, out + 2 * stride);
            c1 = load(outs, out + 2 * stride + WIDTH);
            c2 = load(outs, out + 2 * stride + 2 * WIDTH);
            d0 = load(outs, out + 3 * stride);
            d1 = load(outs, out + 3 * stride + WIDTH);
            d2 = load(outs, out + 3 * stride + 2 * WIDTH);
        }
        for (int j = 0, m = matrix; j < STATES; j++, m += stride) {
            DoubleVector m0 = load(matrices, m);
            DoubleVector m1 = load(matrices, m + WIDTH);
            DoubleVector m2 = load(matrices, m + 2 * WIDTH);
            DoubleVector x = all(rows[in + j]);
            a0 = x.fma(m0, a0);
            a1 = x.fma(m1, a1);
            a2 = x.fma(m2, a2);
            x = all(rows[in + j + SIZE]);
            b0 = x.fma(m0, b0);
            b1 = x.fma(m1, b1);
            b2 = x.fma(m2, b2);
            x = all(rows[in + j + 2 * SIZE]);
            c0 = x.fma(m0, c0);
            c1 = x.fma(m1, c1);
            c2 = x.fma(m2, c2);
            x = all(rows[in + j + 3 * SIZE]);
            d0 = x.fma(m0, d0);
            d1 = x.fma(m1, d1);
            d2 = x.fma(m2, d2);
        }
        a0.intoArray(outs, out);
        a1.intoArray(outs, out + WIDTH);
        a2.intoArray(outs, out + 2 * WIDTH);
        b0.intoArray(outs, out + stride);
        b1.intoArray(outs, out + stride + WIDTH);
        b2.intoArray(outs, out + stride + 2 * WIDTH);
        c0.intoArray(outs, out + 2 * stride);
        c1.intoArray(outs, out + 2 * stride + WIDTH);
        c2.intoArray(outs, out + 2 * stride + 2 * WIDTH);
        d0.intoArray(outs, out + 3 * stride);
        d1.intoArray(outs, out + 3 * stride + WIDTH);
        d2.intoArray(outs, out + 3 * stride + 2 * WIDTH);
    }

    private static void twoVectors(
            double[] matrices, int matrix, int stride, double[] rows, int in, double[] outs, int out, boolean adding) {
        DoubleVector a0 = DoubleVector.zero(SPECIES);
        DoubleVector a1 = a0;
        DoubleVector b0 = a0;
        DoubleVector b1 = a0;
        DoubleVector c0 = a0;
        DoubleVector c1 = a0;
        DoubleVector d0 = a0;
        DoubleVector d1 = a0;
        if (adding) {
            a0 = load(outs, out);
            a1 = load(outs, out + WIDTH);
            b0 = load(outs, out + stride);
            b1 = load(outs, out + stride + WIDTH);
            c0 = load(outs, out + 2 * stride);
            c1 = load(outs, out + 2 * stride + WIDTH);
            d0 = load(outs, out + 3 * stride);
            d1 = load(outs, out + 3 * stride + WIDTH);
        }
        for (int j = 0, m = matrix; j < STATES; j++, m += stride) {
            DoubleVector m0 = load(matrices, m);
            DoubleVector m1 = load(matrices, m + WIDTH);
            DoubleVector x = all(rows[in + j]);
            a0 = x.fma(m0, a0);
            a1 = x.fma(m1, a1);
            x = all(rows[in + j + SIZE]);
            b0 = x.fma(m0, b0);
            b1 = x.fma(m1, b1);
            x = all(rows[in + j + 2 * SIZE]);
            c0 = x.fma(m0, c0);
            c1 = x.fma(m1, c1);
            x = all(rows[in + j + 3 * SIZE]);
            d0 = x.fma(m0, d0);
            d1 = x.fma(m1, d1);
        }
        a0.intoArray(outs, out);
        a1.intoArray(outs, out + WIDTH);
        b0.intoArray(outs, out + stride);
        b1.intoArray(outs, out + stride + WIDTH);
        c0.intoArray(outs, out + 2 * stride);
        c1.intoArray(outs, out + 2 * stride + WIDTH);
        d0.intoArray(outs, out + 3 * stride);
        d1.intoArray(outs, out + 3 * stride + WIDTH);
    }
}
