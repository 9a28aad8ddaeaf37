package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.Alphabet;

/**
 * A subtree's partial likelihoods at the top of its branch: a row for each class, to be multiplied by a power of two. Each
 * component has its own, since one that is far behind in a clade can lead later.
 *
 * <p>Bounds that follow from the branch lengths say when an entry could underflow, which on most trees is after fifty tips
 * or more. Only then are the rows measured, and only if they are small are they rescaled. That is exact, and changes no digit.
 */
final class Partial extends Rows {
    private static final double UNDERFLOW_BITS = -960;
    private static final double SMALL_BITS = -400;
    private static final long[] UNSCALED = {0};

    int count;

    /** Whether it has exponents. Those of a row's two components are the halves of one long. */
    boolean scaled;

    private long[] exponents = UNSCALED;

    /** Whether this node itself took out powers of two, and which. */
    boolean rescaled;

    private long[] shifts = UNSCALED;

    /** Lower bounds on the binary logarithms of each row's greatest entry, and of its least over its greatest. */
    private double greatest;

    private double spread;

    /** Makes this the table of an alphabet's codes, in its present rows, and {@code nothing} the row of no subtree. */
    void setCodes(StateLanes lanes, Alphabet alphabet, Partial nothing) {
        Arrays.fill(array, at, at + alphabet.codes() * lanes.size, 0);
        for (int code = 0; code < alphabet.codes(); code++) {
            for (int rest = alphabet.stateSet(code); rest != 0; rest &= rest - 1) {
                int entry = at + code * lanes.size + Integer.numberOfTrailingZeros(rest);
                array[entry] = 1;
                array[entry + (lanes.components - 1) * lanes.states] = 1;
            }
        }
        spread = Transitions.Bounds.LEAST_BITS;
        nothing.set(array, at + alphabet.missing() * lanes.size);
    }

    /** Makes it one row of another's array, which lost this power of two at its own node. */
    void show(double[] rows, int from, int shift) {
        set(rows, from);
        count = 1;
        rescaled = shift != 0;
        if (rescaled) {
            shifts = roomFor(shifts);
            shifts[0] = shift;
        }
    }

    /** Gives it room of its own for so many rows. */
    Partial reserve(StateLanes lanes, int rows) {
        if (array.length < lanes.length(rows)) {
            array = new double[lanes.length(rows)];
        }
        at = lanes.at(0);
        return this;
    }

    /** Fills it from two subtrees, across a branch whose matrix is at {@code matrix}. */
    void join(Transitions transitions, int matrix, double length, Partial first, Partial second, int[] pairs) {
        prepare(transitions.lanes(), transitions.bounds(), length, first, second, pairs);
        transitions.lanes().propagate(transitions.data, matrix, first, second, pairs, pairs.length, this);
    }

    /** Does all of {@link #join} but the arithmetic on the rows. */
    void prepare(
            StateLanes lanes, Transitions.Bounds bounds, double length, Partial first, Partial second, int[] pairs) {
        double staying = bounds.ofStaying(length);
        spread = larger(bounds.ofChange(length), first.spread + second.spread + staying);
        // At the best state of either subtree, the other is at worst at its least.
        double loss = larger(first.spread, second.spread);
        while (first.greatest + second.greatest + loss + spread < UNDERFLOW_BITS) {
            (first.greatest < second.greatest ? first : second).raise(lanes);
        }
        greatest = first.greatest + second.greatest + loss + staying;
        count = pairs.length;
        rescaled = false;
        scaled = first.scaled || second.scaled;
        if (scaled) {
            addExponents(first, second, pairs);
        }
    }

    /** Rescales three subtrees as far as their product needs. At the best state of the most uneven, the others are at worst at their least. */
    static void prepareToMeet(StateLanes lanes, Transitions.Bounds bounds, Partial[] three) {
        Partial a = three[0];
        Partial b = three[1];
        Partial c = three[2];
        double loss = larger(a.spread + b.spread, larger(a.spread, b.spread) + c.spread)
                + bounds.ofChange(PrunedTree.ENDLESS);
        while (a.greatest + b.greatest + c.greatest + loss < UNDERFLOW_BITS) {
            Partial lower = a.greatest < b.greatest ? a : b;
            (lower.greatest < c.greatest ? lower : c).raise(lanes);
        }
    }

    private static double larger(double a, double b) {
        return a > b ? a : b;
    }

    private long[] roomFor(long[] held) {
        return held != UNSCALED && held.length >= count ? held : new long[count];
    }

    private void addExponents(Partial first, Partial second, int[] pairs) {
        long[] own = roomFor(exponents);
        long[] left = first.scaled ? first.exponents : UNSCALED;
        long[] right = second.scaled ? second.exponents : UNSCALED;
        int leftMask = first.scaled ? 0xFFFF : 0;
        int rightMask = second.scaled ? 0xFFFF : 0;
        for (int c = 0; c < pairs.length; c++) {
            own[c] = left[(pairs[c] >>> 16) & leftMask] + right[pairs[c] & rightMask];
        }
        exponents = own;
    }

    /** Raises the bound on the greatest entries: to what they are, if that helps, or else by rescaling. */
    private void raise(StateLanes lanes) {
        double least = 1;
        for (int from = at, end = at + count * lanes.size, step = lanes.size / lanes.components;
                from < end;
                from += step) {
            double sum = VectorMath.sum(array, from, lanes.states);
            least = sum < least ? sum : least;
        }
        double measured = Math.getExponent(least / lanes.states);
        if (measured > SMALL_BITS && measured > greatest) {
            greatest = measured;
        } else {
            normalize(lanes);
        }
    }

    /** Brings the sum of each partial between ½ and 1, so that none can grow. */
    private void normalize(StateLanes lanes) {
        exponents = roomFor(exponents);
        shifts = roomFor(shifts);
        for (int row = 0; row < count; row++) {
            long packed = 0;
            for (int component = 0; component < lanes.components; component++) {
                int from = at + row * lanes.size + component * lanes.states;
                int shift = Math.getExponent(VectorMath.sum(array, from, lanes.states) + Double.MIN_NORMAL) + 1;
                scale(array, from, lanes.states, VectorMath.twoTo(-shift));
                packed += (long) shift << (Integer.SIZE * component);
            }
            shifts[row] = packed + (rescaled ? shifts[row] : 0);
            exponents[row] = packed + (scaled ? exponents[row] : 0);
        }
        greatest = Math.getExponent(0.5 / lanes.states);
        scaled = true;
        rescaled = true;
    }

    private static void scale(double[] rows, int from, int states, double factor) {
        int i = from;
        do {
            rows[i] *= factor;
            rows[i + 1] *= factor;
            rows[i + 2] *= factor;
            rows[i + 3] *= factor;
            i += 4;
        } while (i < from + states);
    }

    private static int half(long packed, int component) {
        return component == 0 ? (int) packed : (int) ((packed - (int) packed) >> Integer.SIZE);
    }

    /** The power of two that a class's partial has lost in its whole subtree. */
    int exponent(int row, int component) {
        return scaled ? half(exponents[row], component) : 0;
    }

    /** The part of that which it lost at this node. */
    int shift(int row, int component) {
        return rescaled ? half(shifts[row], component) : 0;
    }

    /** Undoes this node's own rescaling, and changes the adjoints from {@code first} on to match. */
    void restore(StateLanes lanes, double[] adjoints, int first) {
        for (int row = 0; rescaled && row < count; row++) {
            for (int component = 0; component < lanes.components; component++) {
                int offset = row * lanes.size + component * lanes.states;
                scale(array, at + offset, lanes.states, VectorMath.twoTo(shift(row, component)));
                scale(
                        adjoints,
                        first + row * lanes.adjointSize + component * lanes.states,
                        lanes.states,
                        VectorMath.twoTo(-shift(row, component)));
            }
        }
    }

    /** The same array if it has so many, or else a longer one. */
    static Partial[] atLeast(Partial[] partials, int count) {
        if (partials.length >= count) {
            return partials;
        }
        Partial[] more = new Partial[count];
        Arrays.setAll(more, i -> i < partials.length ? partials[i] : new Partial());
        return more;
    }
}
