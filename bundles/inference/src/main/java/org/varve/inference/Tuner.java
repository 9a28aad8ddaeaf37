package org.varve.inference;

import java.util.stream.DoubleStream;

/** A positive size that is tuned toward an acceptance rate, by Robbins and Monro's rule, and the rate achieved. */
final class Tuner {
    static final int FIELDS = 4;

    private static final double LEAST_GAIN = 0.01;

    private final double target;
    private final double smallest;
    private final double largest;
    private double size;
    private double tuned;
    private double proposed;
    private double accepted;

    Tuner(double size, double target, double smallest, double largest) {
        this.size = size;
        this.target = target;
        this.smallest = smallest;
        this.largest = largest;
    }

    double size() {
        return size;
    }

    void record(boolean wasAccepted, boolean tuning) {
        if (tuning) {
            double gain = Math.max(LEAST_GAIN, 1 / Math.sqrt(++tuned));
            size = Math.min(largest, Math.max(smallest, size * (1 + gain * ((wasAccepted ? 1 : 0) - target))));
        } else {
            proposed++;
            accepted += wasAccepted ? 1 : 0;
        }
    }

    double proposed() {
        return proposed;
    }

    double accepted() {
        return accepted;
    }

    DoubleStream save() {
        return DoubleStream.of(size, tuned, proposed, accepted);
    }

    void load(double[] saved, int first) {
        size = saved[first];
        tuned = saved[first + 1];
        proposed = saved[first + 2];
        accepted = saved[first + 3];
    }
}
