package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;

/** A positive size that is tuned toward an acceptance rate, by Robbins and Monro's rule, and the rate achieved. */
final class Tuner {

    /** Near the best rate for steps that are seldom close to zero (Yang and Rodríguez 2013). */
    private static final double STEP_TARGET = 0.36;

    private static final double LEAST_GAIN = 0.01;

    /** Near the best rate for trajectories (Beskos et al. 2013). */
    private static final double TRAJECTORY_TARGET = 0.6;

    /** The rate of late is over about so many tries. */
    private static final double MEMORY = 200;

    private final double target;
    private final double smallest;
    private final double largest;
    private double size;
    private boolean hasTails = true;
    private double tuned;
    private double lately;
    private double proposed;
    private double accepted;

    final Effort effort;

    Tuner(double size, double target, double smallest, double largest) {
        this(size, target, smallest, largest, new Effort());
    }

    private Tuner(double size, double target, double smallest, double largest, Effort effort) {
        this.effort = effort;
        this.size = size;
        this.target = target;
        this.smallest = smallest;
        this.largest = largest;
        lately = target;
    }

    /** A tuner of a move's step. */
    static Tuner ofStep() {
        return new Tuner(0.1, STEP_TARGET, 1e-12, 10);
    }

    /** A tuner of a trajectory's strides. Their cost and their errors change too quickly with the size for any to be far from it. */
    static Tuner ofStrides(double shortest) {
        Tuner tuner = new Tuner(0.2, TRAJECTORY_TARGET, shortest, 1);
        tuner.hasTails = false;
        return tuner;
    }

    /** Another size, with the same effort. */
    Tuner twin() {
        return new Tuner(size, target, smallest, largest, effort);
    }

    /** A step near the tuned size. One in four is far smaller or larger, for where the posterior narrows or widens. */
    double step(RandomGenerator random) {
        long bits = random.nextLong();
        double uniform = (double) (bits >>> 11) * 0x1p-53;
        double step = size * ((bits & 1) == 0 ? 0.5 + uniform : -0.5 - uniform);
        return (bits & 0b110) != 0 || !hasTails ? step : Math.scalb(step, 2 - (int) (bits >> 3 & 0b111));
    }

    /** The share of proposals that some tuners saw accepted. */
    static double acceptance(List<Tuner> tuners) {
        return tuners.stream().mapToDouble(tuner -> tuner.accepted).sum()
                / tuners.stream().mapToDouble(tuner -> tuner.proposed).sum();
    }

    double size() {
        return size;
    }

    /** The share that was accepted in the last of the tuning. */
    double lately() {
        return lately;
    }

    void record(boolean wasAccepted, boolean tuning) {
        if (tuning) {
            double gain = Math.max(LEAST_GAIN, 1 / Math.sqrt(++tuned));
            size = Math.min(largest, Math.max(smallest, size * (1 + gain * ((wasAccepted ? 1 : 0) - target))));
            lately += ((wasAccepted ? 1 : 0) - lately) / Math.min(MEMORY, tuned + 2);
        } else {
            proposed++;
            accepted += wasAccepted ? 1 : 0;
        }
    }

    double[] save() {
        return new double[] {size, tuned, proposed, accepted, effort.now(), effort.earlier(), lately};
    }

    void load(double[] saved) {
        size = saved[0];
        tuned = saved[1];
        proposed = saved[2];
        accepted = saved[3];
        if (saved.length > 4) {
            effort.restore(saved[4], saved[5]);
        }
        if (saved.length > 6) {
            lately = saved[6];
        }
    }
}
