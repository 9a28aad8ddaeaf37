package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.stat.correlation.Covariance;
import org.varve.inference.state.ChainState;

/**
 * The mean and the principal axes of some draws of a partition's {@link PartitionVariables}. A move draws the scores on a few
 * axes anew, and so does with one likelihood what a random walk does with ten. See "Likenesses" in docs/methods.md.
 */
final class PartitionLikeness {
    private static final int LEAST_DRAWS_PER_VARIABLE = 6;

    /** Axes that are fitted to few draws are too narrow for others. */
    private static final double WIDER = 1.1;

    /** An axis with this SD, on the scale of logs, is so skewed that it counts for two in a group. */
    private static final double SKEWED = 0.35;

    private static final double LARGEST_GROUP = 4.5;

    private final double[] mean;

    /** From the narrowest on, each as long as its SD. */
    private final double[][] axes;

    private PartitionLikeness(double[] mean, double[][] axes) {
        this.mean = mean;
        this.axes = axes;
    }

    /** Empty if the draws are too few, or do not vary every way. */
    static Optional<PartitionLikeness> fit(double[][] draws) {
        int size = draws[0].length;
        if (size < 2
                || draws.length < LEAST_DRAWS_PER_VARIABLE * size
                || !Arrays.stream(draws).flatMapToDouble(Arrays::stream).allMatch(Double::isFinite)) {
            return Optional.empty();
        }
        EigenDecomposition eigen = new EigenDecomposition(new Covariance(draws).getCovarianceMatrix());
        double[] mean = IntStream.range(0, size)
                .mapToDouble(
                        k -> Arrays.stream(draws).mapToDouble(draw -> draw[k]).sum() / draws.length)
                .toArray();
        double[][] axes = IntStream.range(0, size)
                .map(k -> size - 1 - k)
                .mapToObj(k -> eigen.getEigenvector(k)
                        .mapMultiply(WIDER * Math.sqrt(eigen.getRealEigenvalue(k)))
                        .toArray())
                .toArray(double[][]::new);
        return Optional.of(new PartitionLikeness(mean, axes)).filter(any -> eigen.getRealEigenvalue(size - 1) > 1e-12);
    }

    /** Where the groups average under two axes, random walks do as well. */
    boolean isWorthwhile() {
        return 2 * groups().size() <= axes.length;
    }

    /** One for each group of axes. {@code rate} raises the last variable by its step, and changes no other. */
    List<Move> moves(PartitionVariables variables, Move rate) {
        return groups().stream()
                .<Move>map(group -> (state, step, random) -> redraw(state, group, variables, rate, random))
                .toList();
    }

    private List<double[][]> groups() {
        List<double[][]> groups = new ArrayList<>();
        double load = 0;
        for (int first = 0, end = 1; end <= axes.length; end++) {
            load += load(end - 1);
            if (end == axes.length || load + load(end) > LARGEST_GROUP) {
                groups.add(Arrays.copyOfRange(axes, first, end));
                first = end;
                load = 0;
            }
        }
        return groups;
    }

    private double load(int axis) {
        return 1 + dot(axes[axis], axes[axis]) / (SKEWED * SKEWED);
    }

    private double redraw(
            ChainState state, double[][] group, PartitionVariables variables, Move rate, RandomGenerator random) {
        double[] offset = variables.of(state);
        Arrays.setAll(offset, k -> offset[k] - mean[k]);
        double[] shift = new double[mean.length];
        double scale = HeavyTails.scale(random);
        double before = 0;
        double after = 0;
        for (double[] axis : group) {
            double old = dot(axis, offset) / dot(axis, axis);
            double fresh = scale * random.nextGaussian();
            Arrays.setAll(shift, k -> shift[k] + (fresh - old) * axis[k]);
            before += old * old;
            after += fresh * fresh;
        }
        return Double.isFinite(before) && new Direction(variables.coordinates, shift).follow(state, 1)
                ? rate.apply(state, shift[mean.length - 1], random)
                        + HeavyTails.logDensity(before, group.length)
                        - HeavyTails.logDensity(after, group.length)
                : Move.REJECT;
    }

    private static double dot(double[] first, double[] second) {
        double sum = 0;
        for (int k = 0; k < first.length; k++) {
            sum += first[k] * second[k];
        }
        return sum;
    }

    double[] save() {
        return Stream.concat(Stream.of(mean), Arrays.stream(axes))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }

    static PartitionLikeness load(double[] saved) {
        int size = (int) Math.sqrt(saved.length);
        return new PartitionLikeness(
                Arrays.copyOf(saved, size),
                IntStream.rangeClosed(1, size)
                        .mapToObj(row -> Arrays.copyOfRange(saved, row * size, (row + 1) * size))
                        .toArray(double[][]::new));
    }
}
