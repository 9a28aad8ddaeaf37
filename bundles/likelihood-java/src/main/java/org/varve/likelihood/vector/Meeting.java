package org.varve.likelihood.vector;

import static org.varve.likelihood.arithmetic.VectorMath.SPECIES;
import static org.varve.likelihood.arithmetic.VectorMath.WIDTH;
import static org.varve.likelihood.arithmetic.VectorMath.load;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorShuffle;

/**
 * The node at which three subtrees meet. A pattern's term is Σ π a b c over the states, and no row is written for it. The
 * states are summed in pairs, so no digit depends on the vector width.
 */
final class Meeting {
    private static final VectorShuffle<Double> NEIGHBOUR = VectorShuffle.fromOp(SPECIES, lane -> lane ^ 1);
    private static final VectorShuffle<Double> OTHER_PAIR = VectorShuffle.fromOp(SPECIES, lane -> (lane ^ 2) % WIDTH);

    private final Partial[] subtrees = new Partial[3];

    /** For each subtree, each pattern's row. */
    private final int[][] rows = new int[3][];

    private double[] frequencies = {};

    void set(int side, Partial subtree, int[] ofPattern) {
        subtrees[side] = subtree;
        rows[side] = ofPattern;
    }

    /** Writes the terms of the components that share a row, from the given one. */
    void report(Transitions transitions, int component, SiteSums.Terms terms) {
        StateLanes lanes = transitions.lanes();
        Partial.prepareToMeet(lanes, transitions.bounds(), subtrees);
        frequencies = Workspace.atLeast(frequencies, lanes.size + WIDTH);
        boolean scaled = subtrees[0].scaled || subtrees[1].scaled || subtrees[2].scaled;
        for (int c = 0; c < lanes.components; c++) {
            for (int state = 0; state < lanes.states; state++) {
                frequencies[c * lanes.states + state] = transitions.frequency(c * lanes.states, state);
            }
            terms.open(component + c, scaled);
            if (scaled) {
                addExponents(c, terms.data, terms.exponents(component + c));
            }
        }
        if (lanes.states == 4 && WIDTH >= 4) {
            for (int c = 0; c < lanes.components; c += WIDTH / 4) {
                // The upper half of a vector may be no component. Its term is then overwritten by that of the lower.
                int upper = Math.min(c + 1, lanes.components - 1);
                byVectors(lanes.size, 4 * c, terms.data, terms.values(component + c), terms.values(component + upper));
            }
        } else {
            for (int c = 0; c < lanes.components; c++) {
                byFours(lanes, c * lanes.states, terms.data, terms.values(component + c));
            }
        }
    }

    private void addExponents(int component, double[] out, int at) {
        for (int i = 0; i < rows[0].length; i++) {
            out[at + i] = (double) subtrees[0].exponent(rows[0][i], component)
                    + subtrees[1].exponent(rows[1][i], component)
                    + subtrees[2].exponent(rows[2][i], component);
        }
    }

    private void byVectors(int size, int lane, double[] out, int lower, int upper) {
        double[] a = subtrees[0].array;
        double[] b = subtrees[1].array;
        double[] c = subtrees[2].array;
        int atA = subtrees[0].at + lane;
        int atB = subtrees[1].at + lane;
        int atC = subtrees[2].at + lane;
        int[] ofA = rows[0];
        int[] ofB = rows[1];
        int[] ofC = rows[2];
        DoubleVector weights = load(frequencies, lane);
        for (int i = 0; i < ofA.length; i++) {
            DoubleVector x = load(a, atA + ofA[i] * size)
                    .mul(load(b, atB + ofB[i] * size))
                    .mul(load(c, atC + ofC[i] * size).mul(weights));
            x = x.add(x.rearrange(NEIGHBOUR));
            x = x.add(x.rearrange(OTHER_PAIR));
            if (WIDTH == 8) {
                out[upper + i] = x.lane(4);
            }
            out[lower + i] = x.lane(0);
        }
    }

    private void byFours(StateLanes lanes, int lane, double[] out, int at) {
        double[] a = subtrees[0].array;
        double[] b = subtrees[1].array;
        double[] c = subtrees[2].array;
        double[] weights = frequencies;
        for (int i = 0; i < rows[0].length; i++) {
            int j = subtrees[0].at + rows[0][i] * lanes.size;
            int k = subtrees[1].at + rows[1][i] * lanes.size;
            int l = subtrees[2].at + rows[2][i] * lanes.size;
            double sum = 0;
            int s = lane;
            do {
                sum += (a[j + s] * b[k + s] * (c[l + s] * weights[s])
                                + a[j + s + 1] * b[k + s + 1] * (c[l + s + 1] * weights[s + 1]))
                        + (a[j + s + 2] * b[k + s + 2] * (c[l + s + 2] * weights[s + 2])
                                + a[j + s + 3] * b[k + s + 3] * (c[l + s + 3] * weights[s + 3]));
                s += 4;
            } while (s < lane + lanes.states);
            out[at + i] = sum;
        }
    }
}
