package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives an expansion a peak within reach, since a chain would run away up one that keeps rising. */
final class Concavity {
    private static final double LEAST_CURVATURE = 1e-4;
    private static final double FIRST_LOADING = 0.003;
    private static final double FIRST_RIDGE = 0.1;

    /** How far the peak may be from the centre, in an axis's natural units. */
    private static final double FARTHEST = 3;

    private Concavity() {}

    /** Returns what it has added to each parameter's curvature. */
    static double enforce(Axes axes, double[] centre, double[] slope, Precision precision) {
        int edges = axes.edges.count();
        int count = centre.length;
        penaliseMeanRate(axes, centre, precision);
        double[] diagonal = new double[count];
        Arrays.setAll(
                diagonal,
                i -> Math.max(
                        precision.get(i, i),
                        Math.max(LEAST_CURVATURE, Math.abs(slope[i]) / (FARTHEST * (i < edges ? centre[i] : 1)))));
        // A right side with a part in every direction makes the solver meet any that is not concave.
        double[] everyWay = IntStream.range(0, count)
                .mapToDouble(i -> Math.sin(1 + (double) i * i) * Math.sqrt(diagonal[i]))
                .toArray();
        IntStream.range(0, count).forEach(i -> precision.setDiagonal(i, diagonal[i]));
        // Edges are stiffened in proportion. Parameters get one ridge, which only the poorly known ones feel.
        for (double loading = FIRST_LOADING;
                solve(precision, Arrays.copyOf(everyWay, edges)).isEmpty();
                loading *= 2) {

            for (int i = 0; i < edges; i++) {
                precision.setDiagonal(i, diagonal[i] * (1 + loading));
            }
        }
        double added = 0;
        for (double ridge = FIRST_RIDGE;
                count > edges
                        && Double.isFinite(ridge)
                        && solve(precision, everyWay)
                                .flatMap(any -> solve(precision, slope))
                                .filter(peak -> Arrays.stream(peak, edges, count)
                                        .allMatch(distance -> Math.abs(distance) <= FARTHEST))
                                .isEmpty();
                ridge *= 2) {

            for (int i = edges; i < count; i++) {
                precision.setDiagonal(i, diagonal[i] + ridge);
            }
            added = ridge;
        }
        return added;
    }

    /**
     * Raising every relative rate is the same as lengthening every edge, which leaves one direction without curvature.
     * The rates keep their mean, so a penalty on a change of that mean costs a chain almost nothing.
     */
    private static void penaliseMeanRate(Axes axes, double[] centre, Precision precision) {
        int first = axes.firstRate();
        double stiffness = IntStream.range(first, centre.length)
                .mapToDouble(i -> Math.abs(precision.get(i, i)))
                .sum();
        double[] shares = IntStream.range(first, centre.length)
                .mapToDouble(i -> axes.siteShare(i) * Math.exp(centre[i]))
                .toArray();
        for (int i = 0; i < shares.length; i++) {
            for (int j = 0; j < shares.length; j++) {
                precision.addTwice(first + i, first + j, stiffness * (shares[i] * shares[j]) / 2);
            }
        }
    }

    /** Solves on as many leading axes as the right side has. Empty if they are not concave. */
    private static Optional<double[]> solve(Precision precision, double[] right) {
        return LinearSolver.solve(precision::times, axis -> precision.get(axis, axis), right, 1e-7);
    }
}
