package org.varve.inference;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;

/** A positive size that is tuned toward an acceptance rate, by Robbins and Monro's rule, and the rate achieved. */
public final class Tuner {
    public static final int FIELDS = 4;

    /** Near the best rate for steps that are seldom close to zero (Yang and Rodríguez 2013). */
    private static final double STEP_TARGET = 0.36;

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

    /** A tuner of a move's step. */
    public static Tuner ofStep() {
        return new Tuner(0.1, STEP_TARGET, 1e-12, 10);
    }

    /** A step near the tuned size. One in four is far smaller or larger, for where the posterior narrows or widens. */
    public double step(RandomGenerator random) {
        long bits = random.nextLong();
        double uniform = (double) (bits >>> 11) * 0x1p-53;
        double step = size * ((bits & 1) == 0 ? 0.5 + uniform : -0.5 - uniform);
        return (bits & 0b110) != 0 ? step : Math.scalb(step, 2 - (int) (bits >> 3 & 0b111));
    }

    /** The share of proposals that some tuners saw accepted. */
    public static double acceptance(List<Tuner> tuners) {
        return tuners.stream().mapToDouble(tuner -> tuner.accepted).sum()
                / tuners.stream().mapToDouble(tuner -> tuner.proposed).sum();
    }

    double size() {
        return size;
    }

    public void record(boolean wasAccepted, boolean tuning) {
        if (tuning) {
            double gain = Math.max(LEAST_GAIN, 1 / Math.sqrt(++tuned));
            size = Math.min(largest, Math.max(smallest, size * (1 + gain * ((wasAccepted ? 1 : 0) - target))));
        } else {
            proposed++;
            accepted += wasAccepted ? 1 : 0;
        }
    }

    public DoubleStream save() {
        return DoubleStream.of(size, tuned, proposed, accepted);
    }

    public void load(double[] saved, int first) {
        size = saved[first];
        tuned = saved[first + 1];
        proposed = saved[first + 2];
        accepted = saved[first + 3];
    }
}
