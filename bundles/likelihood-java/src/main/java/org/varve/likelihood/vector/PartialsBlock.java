package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** The kept partials of some patterns. A buffer takes memory only once it is used. */
final class PartialsBlock {
    private static final int WIDTH = PatternLanes.WIDTH;
    private static final long MANTISSA = (1L << 52) - 1;
    private static final long ONE = Double.doubleToRawLongBits(1);

    private static final double SMALLEST_PRODUCT = 1e-290;

    /** So many mantissas, each below 2, cannot overflow their product. */
    private static final int LONGEST_RUN = 1000;

    /** A subtree's partials by category, each pattern to be multiplied by 2 to the power of its exponent. */
    private static final class Buffer {
        double[][] values = {};
        int[] exponents = {};
        boolean scaled;
        int unscaledTips;
    }

    private final int states;
    private final int categories;
    private final int padded;
    private final int tipsBetweenRescalings;
    private final int[] weights;
    private final int[] commonStates;

    /** Patterns are sorted by weight, and each run of one weight needs one logarithm. */
    private final int[] runEnds;

    private final double[][] indicators;
    private final Buffer nothing = new Buffer();
    private final Buffer[] buffers;
    private final Buffer[] tips = {new Buffer(), new Buffer(), new Buffer()};
    private final double[] sites;
    private final int[] siteExponents;
    private final double[] stateWeights;

    PartialsBlock(SitePatterns patterns, int[] order, int categories, int count) {
        this.categories = categories;
        Alphabet alphabet = patterns.alphabet();
        states = alphabet.states();
        tipsBetweenRescalings = states == 4 ? 40 : 16;
        weights = Arrays.stream(order).map(patterns::weight).toArray();
        commonStates = Arrays.stream(order).map(patterns::commonStates).toArray();
        runEnds = IntStream.rangeClosed(1, order.length)
                .filter(end -> end == order.length || weights[end] != weights[end - 1] || end % LONGEST_RUN == 0)
                .toArray();
        padded = (order.length + WIDTH - 1) / WIDTH * WIDTH;
        indicators = new double[patterns.taxa()][padded * states];
        for (int taxon = 0; taxon < indicators.length; taxon++) {
            for (int pattern = 0; pattern < padded; pattern++) {
                int set = pattern < order.length ? alphabet.stateSet(patterns.code(order[pattern], taxon)) : -1;
                for (int state = 0; state < states; state++) {
                    indicators[taxon][at(pattern) + state * WIDTH] = set >> state & 1;
                }
            }
        }
        double[] ones = new double[padded * states];
        Arrays.fill(ones, 1);
        nothing.values = Collections.nCopies(categories, ones).toArray(double[][]::new);
        buffers = Stream.generate(Buffer::new).limit(count).toArray(Buffer[]::new);

        sites = new double[padded];
        siteExponents = new int[padded];
        stateWeights = new double[states];
    }

    private int at(int pattern) {
        return pattern / WIDTH * WIDTH * states + pattern % WIDTH;
    }

    /** A tip is computed into the spare buffer with this number. */
    private Buffer read(VectorPartials.Subtree subtree, int spare) {
        if (!subtree.isTip()) {
            return subtree.index() < 0 ? nothing : buffers[subtree.index()];
        }
        Buffer tip = allotted(tips[spare]);
        for (int k = 0; k < categories; k++) {
            // The second factor is a tip's too, since its entries are 0 and 1.
            propagate(subtree.matrices()[k], indicators[subtree.index()], indicators[subtree.index()], tip.values[k]);
        }
        tip.unscaledTips = 1;
        return tip;
    }

    private Buffer allotted(Buffer buffer) {
        if (buffer.values.length == 0) {
            buffer.values = new double[categories][padded * states];
            buffer.exponents = new int[padded];
        }
        return buffer;
    }

    private void propagate(double[] matrix, double[] first, double[] second, double[] out) {
        if (states == 4) {
            PatternLanes.propagateNucleotides(matrix, first, second, out);
        } else {
            PatternLanes.propagate(matrix, states, first, second, out);
        }
    }

    void join(VectorPartials.Join join) {
        Buffer out = allotted(buffers[join.target()]);
        Buffer a = read(join.first(), 0);
        Buffer b = read(join.second(), 1);
        for (int k = 0; k < categories; k++) {
            propagate(join.matrices()[k], a.values[k], b.values[k], out.values[k]);
        }
        out.unscaledTips = a.unscaledTips + b.unscaledTips;
        out.scaled = a.scaled || b.scaled || out.unscaledTips >= tipsBetweenRescalings;
        if (out.scaled) {
            Arrays.fill(out.exponents, 0);
            addExponents(a, out.exponents);
            addExponents(b, out.exponents);
        }
        if (out.unscaledTips >= tipsBetweenRescalings) {
            rescale(out);
        }
    }

    private static void addExponents(Buffer from, int[] to) {
        for (int pattern = 0; from.scaled && pattern < to.length; pattern++) {
            to[pattern] += from.exponents[pattern];
        }
    }

    private void rescale(Buffer buffer) {
        buffer.unscaledTips = 1;
        for (int pattern = 0; pattern < padded; pattern++) {
            int from = at(pattern);
            int to = from + states * WIDTH;
            double sum = Double.MIN_NORMAL;
            for (double[] values : buffer.values) {
                for (int i = from; i < to; i += WIDTH) {
                    sum += values[i];
                }
            }
            buffer.exponents[pattern] += Math.getExponent(sum);
            double factor = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - Math.getExponent(sum)) << 52);
            for (double[] values : buffer.values) {
                for (int i = from; i < to; i += WIDTH) {
                    values[i] *= factor;
                }
            }
        }
    }

    double logLikelihood(
            VectorPartials.Subtree first,
            VectorPartials.Subtree second,
            VectorPartials.Subtree third,
            SiteProcess process) {
        Buffer a = read(first, 0);
        Buffer b = read(second, 1);
        Buffer c = read(third, 2);
        for (int state = 0; state < states; state++) {
            stateWeights[state] = process.frequencies()[state] * (1 - process.invariant()) / categories;
        }
        Arrays.fill(sites, 0);
        for (int k = 0; k < categories; k++) {
            PatternLanes.contract(stateWeights, a.values[k], b.values[k], c.values[k], sites);
        }
        boolean scaled = a.scaled || b.scaled || c.scaled;
        if (scaled) {
            Arrays.fill(siteExponents, 0);
            addExponents(a, siteExponents);
            addExponents(b, siteExponents);
            addExponents(c, siteExponents);
        }
        for (int pattern = 0; process.invariant() > 0 && pattern < weights.length; pattern++) {
            if (commonStates[pattern] != 0) {
                sites[pattern] = (scaled ? Math.scalb(sites[pattern], siteExponents[pattern]) : sites[pattern])
                        + process.invariantProbability(commonStates[pattern]);
                siteExponents[pattern] = 0;
            }
        }
        long twos = 0;
        for (int pattern = 0; scaled && pattern < weights.length; pattern++) {
            twos += (long) weights[pattern] * siteExponents[pattern];
        }
        return sumOfLogs(twos);
    }

    /** Mantissas multiply and exponents add, so a logarithm is seldom needed. */
    private double sumOfLogs(long scale) {
        long twos = scale;
        double sum = 0;
        int pattern = 0;
        for (int end : runEnds) {
            double product = 1;
            long exponents = 0;
            while (pattern < end) {
                // Four likelihoods are seldom too small for their product, which then needs to be taken apart only
                // once.
                double four = pattern + 4 <= end
                        ? (sites[pattern] * sites[pattern + 1]) * (sites[pattern + 2] * sites[pattern + 3])
                        : 0;
                boolean together = four > SMALLEST_PRODUCT;
                long bits = Double.doubleToRawLongBits(together ? four : sites[pattern]);
                if (bits <= MANTISSA) {
                    return Double.NEGATIVE_INFINITY;
                }
                exponents += (bits >> 52) - Double.MAX_EXPONENT;
                product *= Double.longBitsToDouble((bits & MANTISSA) | ONE);
                pattern += together ? 4 : 1;
            }
            sum += weights[end - 1] * Math.log(product);
            twos += weights[end - 1] * exponents;
        }
        return sum + Math.log(2) * (double) twos;
    }
}
