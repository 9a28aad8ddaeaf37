package org.varve.likelihood.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector arithmetic of single steps. Each lane is one pattern, and a partial is stored as [group][state][lane], so
 * lanes never mix, and one rate category keeps them all busy.
 */
final class PatternLanes {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    static final int WIDTH = SPECIES.length();

    private PatternLanes() {}

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    private static DoubleVector all(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }

    /** out = P (a ∘ b), for four states. The matrix is spelt out so that it stays in registers. */
    static void propagateNucleotides(double[] p, double[] a, double[] b, double[] out) {
        DoubleVector aa = all(p[0]);
        DoubleVector ac = all(p[1]);
        DoubleVector ag = all(p[2]);
        DoubleVector at = all(p[3]);
        DoubleVector ca = all(p[4]);
        DoubleVector cc = all(p[5]);
        DoubleVector cg = all(p[6]);
        DoubleVector ct = all(p[7]);
        DoubleVector ga = all(p[8]);
        DoubleVector gc = all(p[9]);
        DoubleVector gg = all(p[10]);
        DoubleVector gt = all(p[11]);
        DoubleVector ta = all(p[12]);
        DoubleVector tc = all(p[13]);
        DoubleVector tg = all(p[14]);
        DoubleVector tt = all(p[15]);
        for (int i = 0; i < out.length; i += 4 * WIDTH) {
            DoubleVector x0 = load(a, i).mul(load(b, i));
            DoubleVector x1 = load(a, i + WIDTH).mul(load(b, i + WIDTH));
            DoubleVector x2 = load(a, i + 2 * WIDTH).mul(load(b, i + 2 * WIDTH));
            DoubleVector x3 = load(a, i + 3 * WIDTH).mul(load(b, i + 3 * WIDTH));
            x3.fma(at, x2.fma(ag, x1.fma(ac, x0.mul(aa)))).intoArray(out, i);
            x3.fma(ct, x2.fma(cg, x1.fma(cc, x0.mul(ca)))).intoArray(out, i + WIDTH);
            x3.fma(gt, x2.fma(gg, x1.fma(gc, x0.mul(ga)))).intoArray(out, i + 2 * WIDTH);
            x3.fma(tt, x2.fma(tg, x1.fma(tc, x0.mul(ta)))).intoArray(out, i + 3 * WIDTH);
        }
    }

    /** out = |start + x a + y b + z c|, by entry. */
    static void combine(
            double[] start, double x, double[] a, double y, double[] b, double z, double[] c, double[] out) {
        for (int i = 0; i < out.length; i += WIDTH) {
            load(c, i)
                    .fma(all(z), load(b, i).fma(all(y), load(a, i).mul(all(x))))
                    .add(load(start, i))
                    .abs()
                    .intoArray(out, i);
        }
    }

    /** out = P (a ∘ b), for any multiple of four states, four rows at a time. */
    static void propagate(double[] p, int states, double[] a, double[] b, double[] out) {
        for (int at = 0; at < out.length; at += states * WIDTH) {
            for (int row = 0; row < states; row += 4) {
                DoubleVector y0 = DoubleVector.zero(SPECIES);
                DoubleVector y1 = y0;
                DoubleVector y2 = y0;
                DoubleVector y3 = y0;
                for (int j = 0, entry = row * states; j < states; j++, entry++) {
                    DoubleVector x = load(a, at + j * WIDTH).mul(load(b, at + j * WIDTH));
                    y0 = x.fma(all(p[entry]), y0);
                    y1 = x.fma(all(p[entry + states]), y1);
                    y2 = x.fma(all(p[entry + 2 * states]), y2);
                    y3 = x.fma(all(p[entry + 3 * states]), y3);
                }
                y0.intoArray(out, at + row * WIDTH);
                y1.intoArray(out, at + (row + 1) * WIDTH);
                y2.intoArray(out, at + (row + 2) * WIDTH);
                y3.intoArray(out, at + (row + 3) * WIDTH);
            }
        }
    }

    /** Adds Σ_i weight_i a_i b_i c_i to each pattern's sum, four states at a time. */
    static void contract(double[] weights, double[] a, double[] b, double[] c, double[] sums) {
        int states = weights.length;
        for (int state = 0; state < states; state += 4) {
            DoubleVector w0 = all(weights[state]);
            DoubleVector w1 = all(weights[state + 1]);
            DoubleVector w2 = all(weights[state + 2]);
            DoubleVector w3 = all(weights[state + 3]);
            for (int pattern = 0; pattern < sums.length; pattern += WIDTH) {
                int i = pattern * states + state * WIDTH;
                DoubleVector sum = load(a, i).mul(load(b, i)).fma(load(c, i).mul(w0), load(sums, pattern));
                sum = load(a, i + WIDTH)
                        .mul(load(b, i + WIDTH))
                        .fma(load(c, i + WIDTH).mul(w1), sum);
                sum = load(a, i + 2 * WIDTH)
                        .mul(load(b, i + 2 * WIDTH))
                        .fma(load(c, i + 2 * WIDTH).mul(w2), sum);
                load(a, i + 3 * WIDTH)
                        .mul(load(b, i + 3 * WIDTH))
                        .fma(load(c, i + 3 * WIDTH).mul(w3), sum)
                        .intoArray(sums, pattern);
            }
        }
    }
}
