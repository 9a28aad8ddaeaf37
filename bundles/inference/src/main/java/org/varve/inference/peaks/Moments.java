package org.varve.inference.peaks;

import java.util.Arrays;
import java.util.stream.Stream;

/** The mean and the standard deviation of a few values, by Welford's rule. */
final class Moments {
    /** A smaller shift, in standard deviations, or a smaller ratio of them, is taken for noise. */
    private static final double LEAST_SHIFT = 0.4;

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

    /** The slope of {@link #carry}. */
    double stretch(Moments to) {
        double ratio = to.sd() / sd();
        return Math.min(count, to.count) >= FEWEST
                        && ratio > 0
                        && Double.isFinite(ratio)
                        && Math.max(ratio, 1 / ratio) > LEAST_RATIO
                ? ratio
                : 1;
    }

    /** The value with the same standard score among the others. Their own {@code carry} is its inverse. */
    double carry(double value, Moments to) {
        double stretch = stretch(to);
        boolean differs = stretch != 1 || Math.abs(to.mean - mean) > LEAST_SHIFT * Math.min(sd(), to.sd());
        return differs && count > 0 && to.count > 0 ? to.mean + stretch * (value - mean) : value;
    }
}
