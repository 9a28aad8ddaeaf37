package org.varve.likelihood.vector;

import static org.varve.likelihood.arithmetic.VectorMath.SPECIES;
import static org.varve.likelihood.arithmetic.VectorMath.WIDTH;
import static org.varve.likelihood.arithmetic.VectorMath.all;
import static org.varve.likelihood.arithmetic.VectorMath.bounded;
import static org.varve.likelihood.arithmetic.VectorMath.load;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/** Four states. A vector of 512 bits holds two components of a class, or one component of two classes. With 256 bits, two components share a row. */
final class Nucleotides extends StateLanes {
    static final StateLanes ONE = new Nucleotides(1);
    static final StateLanes TWO = new Nucleotides(2);

    /** Each spreads one state over its four lanes. */
    private static final VectorShuffle<Double> A = VectorShuffle.fromOp(SPECIES, lane -> lane & 4);

    private static final VectorShuffle<Double> C = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 1);
    private static final VectorShuffle<Double> G = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 2);
    private static final VectorShuffle<Double> T = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 3);
    private static final VectorShuffle<Double> FIRST_FOUR = VectorShuffle.fromOp(SPECIES, lane -> lane & 3);
    private static final VectorMask<Double> LAST_FOUR = VectorMask.fromLong(SPECIES, 0xF0);

    private Nucleotides(int components) {
        super(4, components, 4 * components, Math.max(4 * components, WIDTH), 0);
    }

    @Override
    void propagate(double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        if (WIDTH == 2) {
            inHalves(matrices, p, first, second, pairs, count, target);
        } else if (size == WIDTH) {
            oneByOne(matrices, p, first, second, pairs, count, target);
        } else if (size > WIDTH) {
            sideBySide(matrices, p, first, second, pairs, count, target);
        } else {
            twoByTwo(matrices, p, first, second, pairs, count, target);
        }
    }

    private static void oneByOne(
            double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        double[] lefts = first.array;
        double[] rights = second.array;
        double[] outs = target.array;
        int left = first.at;
        int right = second.at;
        int out = target.at;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + WIDTH);
        DoubleVector p2 = load(matrices, p + 2 * WIDTH);
        DoubleVector p3 = load(matrices, p + 3 * WIDTH);
        for (int c = 0; c < count; c++) {
            int pair = pairs[c];
            DoubleVector x =
                    load(lefts, left + (pair >>> 16) * WIDTH).mul(load(rights, right + (pair & 0xFFFF) * WIDTH));
            DoubleVector y = x.rearrange(C).fma(p1, x.rearrange(A).mul(p0));
            x.rearrange(T).fma(p3, x.rearrange(G).fma(p2, y)).intoArray(outs, out + c * WIDTH);
        }
    }

    private static void sideBySide(
            double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        double[] lefts = first.array;
        double[] rights = second.array;
        double[] outs = target.array;
        int left = first.at;
        int right = second.at;
        int out = target.at;
        DoubleVector p0 = load(matrices, p);
        DoubleVector h0 = load(matrices, p + 4);
        DoubleVector p1 = load(matrices, p + 8);
        DoubleVector h1 = load(matrices, p + 12);
        DoubleVector p2 = load(matrices, p + 16);
        DoubleVector h2 = load(matrices, p + 20);
        DoubleVector p3 = load(matrices, p + 24);
        DoubleVector h3 = load(matrices, p + 28);
        for (int c = 0; c < count; c++) {
            int l = left + (pairs[c] >>> 16) * 8;
            int r = right + (pairs[c] & 0xFFFF) * 8;
            DoubleVector x = load(lefts, l).mul(load(rights, r));
            DoubleVector y = x.rearrange(C).fma(p1, x.rearrange(A).mul(p0));
            x.rearrange(T).fma(p3, x.rearrange(G).fma(p2, y)).intoArray(outs, out + c * 8);
            x = load(lefts, l + 4).mul(load(rights, r + 4));
            y = x.rearrange(C).fma(h1, x.rearrange(A).mul(h0));
            x.rearrange(T).fma(h3, x.rearrange(G).fma(h2, y)).intoArray(outs, out + c * 8 + 4);
        }
    }

    private static void twoByTwo(
            double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        DoubleVector p0 = load(matrices, p).rearrange(FIRST_FOUR);
        DoubleVector p1 = load(matrices, p + 4).rearrange(FIRST_FOUR);
        DoubleVector p2 = load(matrices, p + 8).rearrange(FIRST_FOUR);
        DoubleVector p3 = load(matrices, p + 12).rearrange(FIRST_FOUR);
        int left = first.at;
        int right = second.at;
        int out = target.at;
        double[] lefts = first.array;
        double[] rights = second.array;
        double[] outs = target.array;
        for (int c = 0; c < count; c += 2) {
            int even = pairs[c];
            int odd = pairs[Math.min(c + 1, count - 1)];
            DoubleVector low = load(lefts, left + (even >>> 16) * 4).mul(load(rights, right + (even & 0xFFFF) * 4));
            DoubleVector high =
                    load(lefts, left - 4 + (odd >>> 16) * 4).mul(load(rights, right - 4 + (odd & 0xFFFF) * 4));
            DoubleVector x = low.blend(high, LAST_FOUR);
            DoubleVector y = x.rearrange(C).fma(p1, x.rearrange(A).mul(p0));
            x.rearrange(T).fma(p3, x.rearrange(G).fma(p2, y)).intoArray(outs, out + c * 4);
        }
    }

    /** Java compiles no shuffle of two lanes, so each lane is taken out and spread. */
    private static void inHalves(
            double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        DoubleVector p0 = load(matrices, p);
        DoubleVector h0 = load(matrices, p + 2);
        DoubleVector p1 = load(matrices, p + 4);
        DoubleVector h1 = load(matrices, p + 6);
        DoubleVector p2 = load(matrices, p + 8);
        DoubleVector h2 = load(matrices, p + 10);
        DoubleVector p3 = load(matrices, p + 12);
        DoubleVector h3 = load(matrices, p + 14);
        double[] lefts = first.array;
        double[] rights = second.array;
        double[] outs = target.array;
        int left = first.at;
        int right = second.at;
        int out = target.at;
        for (int c = 0; c < count; c++) {
            int l = bounded(left + (pairs[c] >>> 16) * 4);
            int r = bounded(right + (pairs[c] & 0xFFFF) * 4);
            int at = bounded(out + c * 4);
            DoubleVector low = load(lefts, l).mul(load(rights, r));
            DoubleVector high = load(lefts, l + 2).mul(load(rights, r + 2));
            DoubleVector x0 = all(low.lane(0));
            DoubleVector x1 = all(low.lane(1));
            DoubleVector x2 = all(high.lane(0));
            DoubleVector x3 = all(high.lane(1));
            x3.fma(p3, x2.fma(p2, x1.fma(p1, x0.mul(p0)))).intoArray(outs, at);
            x3.fma(h3, x2.fma(h2, x1.fma(h1, x0.mul(h0)))).intoArray(outs, at + 2);
        }
    }

    @Override
    void reverse(double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        for (int state = 0; state < size; state += WIDTH) {
            reverse(state, matrices, p + state, q + state, partials, adjoints, pairs, sums);
        }
    }

    /** One vector's states, from the given one. Where a row fills only half of it, the other half is never used. */
    private void reverse(
            int state, double[] matrices, int p, int q, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        double[] rows = partials.array();
        int own = partials.own() + state;
        int left = partials.left() + state;
        int right = partials.right() + state;
        double[] backs = adjoints.array();
        int adjoint = adjoints.own() + (state & 4);
        int toLeft = adjoints.left() + state;
        int toRight = adjoints.right() + state;
        int stride = adjointSize;
        int row = size;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + row);
        DoubleVector p2 = load(matrices, p + 2 * row);
        DoubleVector p3 = load(matrices, p + 3 * row);
        DoubleVector s0 = DoubleVector.zero(SPECIES);
        DoubleVector s1 = s0;
        DoubleVector s2 = s0;
        DoubleVector s3 = s0;
        for (int c = 0, leftsMet = 0, rightsMet = 0; c < pairs.length; c++) {
            int l = pairs[c] >>> 16;
            int r = pairs[c] & 0xFFFF;
            int at = adjoint + c * stride;
            DoubleVector a = load(backs, at);
            DoubleVector a0 = WIDTH == 2 ? all(backs[at]) : a.rearrange(A);
            DoubleVector a1 = WIDTH == 2 ? all(backs[at + 1]) : a.rearrange(C);
            DoubleVector a2 = WIDTH == 2 ? all(backs[at + 2]) : a.rearrange(G);
            DoubleVector a3 = WIDTH == 2 ? all(backs[at + 3]) : a.rearrange(T);
            DoubleVector y = load(rows, own + c * row);
            s0 = a0.fma(y, s0);
            s1 = a1.fma(y, s1);
            s2 = a2.fma(y, s2);
            s3 = a3.fma(y, s3);
            DoubleVector b = a3.fma(p3, a2.fma(p2, a1.fma(p1, a0.mul(p0))));
            int leftIsOld = (l - leftsMet) >> 31;
            int rightIsOld = (r - rightsMet) >> 31;
            leftsMet += 1 + leftIsOld;
            rightsMet += 1 + rightIsOld;
            int leftBack = toLeft + l * stride;
            int rightBack = toRight + r * stride;
            b.fma(load(rows, right + r * row), load(backs, leftBack & leftIsOld))
                    .intoArray(backs, leftBack);
            b.fma(load(rows, left + l * row), load(backs, rightBack & rightIsOld))
                    .intoArray(backs, rightBack);
        }
        s1 = s1.fma(load(matrices, q + row), s0.mul(load(matrices, q)));
        s3.fma(load(matrices, q + 3 * row), s2.fma(load(matrices, q + 2 * row), s1))
                .intoArray(sums, state);
    }
}
