package org.varve.likelihood.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Four states of one component, in one vector of 256 bits or two of 128. */
final class Nucleotides extends StateLanes {
    static final StateLanes LANES = new Nucleotides();

    private static final VectorSpecies<Double> SPECIES =
            WIDEST >= 4 ? DoubleVector.SPECIES_256 : DoubleVector.SPECIES_128;
    private static final int WIDTH = SPECIES.length();

    /** Each spreads one state over the vector. */
    private static final VectorShuffle<Double> A = VectorShuffle.fromOp(SPECIES, lane -> 0);

    private static final VectorShuffle<Double> C = VectorShuffle.fromOp(SPECIES, lane -> 1);
    private static final VectorShuffle<Double> G = VectorShuffle.fromOp(SPECIES, lane -> 2);
    private static final VectorShuffle<Double> T = VectorShuffle.fromOp(SPECIES, lane -> 3);

    private Nucleotides() {
        super(4, 1, 4, 0);
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    private static DoubleVector all(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }

    @Override
    void propagate(double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        if (WIDTH < 4) {
            propagateInHalves(matrices, p, first, second, pairs, count, target);
            return;
        }
        double[] lefts = first.array;
        int left = first.at;
        double[] rights = second.array;
        int right = second.at;
        double[] outs = target.array;
        int out = target.at;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + 4);
        DoubleVector p2 = load(matrices, p + 8);
        DoubleVector p3 = load(matrices, p + 12);
        for (int c = 0; c < count; c++) {
            int pair = pairs[c];
            DoubleVector x = load(lefts, left + (pair >>> 16) * 4).mul(load(rights, right + (pair & 0xFFFF) * 4));
            DoubleVector y = x.rearrange(A).mul(p0);
            y = x.rearrange(C).fma(p1, y);
            y = x.rearrange(G).fma(p2, y);
            x.rearrange(T).fma(p3, y).intoArray(outs, out + c * 4);
        }
    }

    /** Java compiles no shuffle of two lanes, so the products are taken one by one. */
    private static void propagateInHalves(
            double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        double[] lefts = first.array;
        int left = first.at;
        double[] rights = second.array;
        int right = second.at;
        double[] outs = target.array;
        int out = target.at;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + 4);
        DoubleVector p2 = load(matrices, p + 8);
        DoubleVector p3 = load(matrices, p + 12);
        DoubleVector h0 = load(matrices, p + 2);
        DoubleVector h1 = load(matrices, p + 6);
        DoubleVector h2 = load(matrices, p + 10);
        DoubleVector h3 = load(matrices, p + 14);
        for (int c = 0; c < count; c++) {
            int l = left + (pairs[c] >>> 16) * 4;
            int r = right + (pairs[c] & 0xFFFF) * 4;
            DoubleVector x0 = all(lefts[l] * rights[r]);
            DoubleVector x1 = all(lefts[l + 1] * rights[r + 1]);
            DoubleVector x2 = all(lefts[l + 2] * rights[r + 2]);
            DoubleVector x3 = all(lefts[l + 3] * rights[r + 3]);
            x3.fma(p3, x2.fma(p2, x1.fma(p1, x0.mul(p0)))).intoArray(outs, out + c * 4);
            x3.fma(h3, x2.fma(h2, x1.fma(h1, x0.mul(h0)))).intoArray(outs, out + c * 4 + 2);
        }
    }

    @Override
    void reverse(
            double[] matrices, int p, int q, double[] rows, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        for (int state = 0; state < 4; state += WIDTH) {
            reverseFrom(state, matrices, p + state, q + state, rows, partials, adjoints, pairs, sums);
        }
    }

    private static void reverseFrom(
            int state,
            double[] matrices,
            int p,
            int q,
            double[] rows,
            Fork partials,
            Fork adjoints,
            int[] pairs,
            double[] sums) {
        int own = partials.own() + state;
        int left = partials.left() + state;
        int right = partials.right() + state;
        int adjoint = adjoints.own();
        int toLeft = adjoints.left() + state;
        int toRight = adjoints.right() + state;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + 4);
        DoubleVector p2 = load(matrices, p + 8);
        DoubleVector p3 = load(matrices, p + 12);
        DoubleVector q0 = load(matrices, q);
        DoubleVector q1 = load(matrices, q + 4);
        DoubleVector q2 = load(matrices, q + 8);
        DoubleVector q3 = load(matrices, q + 12);
        DoubleVector sum = DoubleVector.zero(SPECIES);
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * 4;
            int r = (pairs[c] & 0xFFFF) * 4;
            DoubleVector a0 = all(rows[adjoint + c * 4]);
            DoubleVector a1 = all(rows[adjoint + c * 4 + 1]);
            DoubleVector a2 = all(rows[adjoint + c * 4 + 2]);
            DoubleVector a3 = all(rows[adjoint + c * 4 + 3]);
            sum = a3.fma(q3, a2.fma(q2, a1.fma(q1, a0.mul(q0)))).fma(load(rows, own + c * 4), sum);
            DoubleVector b = a3.fma(p3, a2.fma(p2, a1.fma(p1, a0.mul(p0))));
            b.fma(load(rows, right + r), load(rows, toLeft + l)).intoArray(rows, toLeft + l);
            b.fma(load(rows, left + l), load(rows, toRight + r)).intoArray(rows, toRight + r);
        }
        sum.intoArray(sums, state);
    }
}
