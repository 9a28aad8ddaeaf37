package org.varve.inference.peaks;

import java.util.Arrays;
import java.util.stream.Stream;

/** The mean and the standard deviation of a few values, by Welford's rule. */
final class Moments {
    /** About two standard errors, where two values make an effective one. */
    private static final double NOISE = 2.8;

    /** A smaller ratio of widths is left out of a peak's weight. */
    private static final double LEAST_RATIO = 1.5;

    private static final int FEWEST = 4;

    int count;
    double mean;
    private double squares;

    static Moments of(double[] values) {
        Moments moments = new Moments();
        Arrays.stream(values).forEach(moments::add);
        return moments;
    }

    static Moments[] several(int size) {
        return Stream.generate(Moments::new).limit(size).toArray(Moments[]::new);
    }

    void add(double value) {
        double deviation = value - mean;
        mean += deviation / ++count;
        squares += deviation * (value - mean);
    }

    double sd() {
        return count < 2 ? 0 : Math.sqrt(squares / (count - 1));
    }

    /** How many times as wide the others are. */
    double widening(Moments to) {
        return ratioBeyond(LEAST_RATIO, to);
    }

    /** The slope of {@link #carry}. */
    double stretch(Moments to) {
        return ratioBeyond(Math.exp(noise(to)), to);
    }

    private double ratioBeyond(double least, Moments to) {
        double ratio = to.sd() / sd();
        return Math.min(count, to.count) >= FEWEST
                        && ratio > 0
                        && Double.isFinite(ratio)
                        && Math.max(ratio, 1 / ratio) > least
                ? ratio
                : 1;
    }

    /** A smaller shift in SDs, or log ratio of them, may be chance. A jump carries so many values that it must leave those alone. */
    private double noise(Moments to) {
        return NOISE * Math.sqrt(1.0 / count + 1.0 / to.count);
    }

    /** The value with the same standard score among the others. Their own {@code carry} is its inverse. */
    double carry(double value, Moments to) {
        double stretch = stretch(to);
        boolean differs = stretch != 1 || Math.abs(to.mean - mean) > noise(to) * Math.min(sd(), to.sd());
        return differs && count > 0 && to.count > 0 ? to.mean + stretch * (value - mean) : value;
    }
}
