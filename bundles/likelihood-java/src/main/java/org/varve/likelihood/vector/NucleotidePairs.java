package org.varve.likelihood.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** Four states of two components, in one vector of 512 bits. */
final class NucleotidePairs extends StateLanes {
    static final StateLanes LANES = new NucleotidePairs();

    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_512;

    /** Each spreads one state over its component's half. */
    private static final VectorShuffle<Double> A = VectorShuffle.fromOp(SPECIES, lane -> lane & 4);

    private static final VectorShuffle<Double> C = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 1);
    private static final VectorShuffle<Double> G = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 2);
    private static final VectorShuffle<Double> T = VectorShuffle.fromOp(SPECIES, lane -> (lane & 4) + 3);

    private NucleotidePairs() {
        super(4, 2, 8, 0);
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    @Override
    void propagate(double[] matrices, int p, Rows first, Rows second, int[] pairs, int count, Rows target) {
        double[] lefts = first.array;
        int left = first.at;
        double[] rights = second.array;
        int right = second.at;
        double[] outs = target.array;
        int out = target.at;
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + 8);
        DoubleVector p2 = load(matrices, p + 16);
        DoubleVector p3 = load(matrices, p + 24);
        for (int c = 0; c < count; c++) {
            int pair = pairs[c];
            DoubleVector x = load(lefts, left + (pair >>> 16) * 8).mul(load(rights, right + (pair & 0xFFFF) * 8));
            DoubleVector y = x.rearrange(A).mul(p0);
            y = x.rearrange(C).fma(p1, y);
            y = x.rearrange(G).fma(p2, y);
            x.rearrange(T).fma(p3, y).intoArray(outs, out + c * 8);
        }
    }

    @Override
    void reverse(
            double[] matrices, int p, int q, double[] rows, Fork partials, Fork adjoints, int[] pairs, double[] sums) {
        int own = partials.own();
        int left = partials.left();
        int right = partials.right();
        int adjoint = adjoints.own();
        int toLeft = adjoints.left();
        int toRight = adjoints.right();
        DoubleVector p0 = load(matrices, p);
        DoubleVector p1 = load(matrices, p + 8);
        DoubleVector p2 = load(matrices, p + 16);
        DoubleVector p3 = load(matrices, p + 24);
        DoubleVector q0 = load(matrices, q);
        DoubleVector q1 = load(matrices, q + 8);
        DoubleVector q2 = load(matrices, q + 16);
        DoubleVector q3 = load(matrices, q + 24);
        DoubleVector sum = DoubleVector.zero(SPECIES);
        for (int c = 0; c < pairs.length; c++) {
            int l = (pairs[c] >>> 16) * 8;
            int r = (pairs[c] & 0xFFFF) * 8;
            DoubleVector a = load(rows, adjoint + c * 8);
            DoubleVector a0 = a.rearrange(A);
            DoubleVector a1 = a.rearrange(C);
            DoubleVector a2 = a.rearrange(G);
            DoubleVector a3 = a.rearrange(T);
            sum = a3.fma(q3, a2.fma(q2, a1.fma(q1, a0.mul(q0)))).fma(load(rows, own + c * 8), sum);
            DoubleVector b = a3.fma(p3, a2.fma(p2, a1.fma(p1, a0.mul(p0))));
            b.fma(load(rows, right + r), load(rows, toLeft + l)).intoArray(rows, toLeft + l);
            b.fma(load(rows, left + l), load(rows, toRight + r)).intoArray(rows, toRight + r);
        }
        sum.intoArray(sums, 0);
    }
}
