package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.util.MathArrays;

/**
 * How the lengths follow the substitution parameters. A lower gamma shape, for one, lengthens the long edges far more than the
 * short ones, and with the lengths fixed it can hardly move. The response w of the log lengths minimises the expansion's fall plus
 * Σ (w - mean w)²/2σ², which stands in for the clock.
 */
public final class LengthResponse {
    /** The 1/σ² of a usual relaxed clock. */
    private static final double CLOCK_PRECISION = 4;

    private static final double TOLERANCE = 1e-3;

    /**
     * A direction of parameters and lengths together.
     *
     * @param parameters the weights by coordinate
     * @param logLengths the weights by branch
     * @param mean that of the edges' weights, which the clock's rate should take
     */
    public record Joint(Map<Integer, Double> parameters, double[] logLengths, double mean) {}

    private final Expansion expansion;
    private final Axes axes;
    private final int edges;

    private LengthResponse(Expansion expansion) {
        this.expansion = expansion;
        axes = expansion.axes();
        edges = axes.edges.count();
    }

    /** Conjugate directions that span the parameters that all of a clock's sites have. The others' partitions have rates to follow them. */
    public static List<Joint> of(Expansion expansion, int branches) {
        Axes axes = expansion.axes();
        LengthResponse response = new LengthResponse(expansion);
        List<double[]> directions = new ArrayList<>();
        for (int axis : axes.ofAllSites()) {
            response.to(axis).ifPresent(direction -> directions.add(response.conjugate(direction, directions)));
        }
        return directions.stream()
                .map(direction -> response.joint(direction, branches))
                .toList();
    }

    /** The curvature times a direction, which has log lengths on the edges' axes, and may end with those. */
    private double[] pull(double[] direction) {
        double[] centre = expansion.centre();
        double[] onAxes = direction.clone();
        for (int edge = 0; edge < edges; edge++) {
            onAxes[edge] *= centre[edge] / 2;
        }
        double[] pull = expansion.precision().times(onAxes);
        double mean = mean(direction);
        for (int axis = 0; axis < pull.length; axis++) {
            pull[axis] = axis < edges
                    ? pull[axis] * centre[axis] / 2 + CLOCK_PRECISION * (direction[axis] - mean)
                    : pull[axis] + ConjugateDirections.PRIOR_PRECISION * direction[axis];
        }
        return pull;
    }

    private double mean(double[] direction) {
        return Arrays.stream(direction, 0, edges).sum() / edges;
    }

    private Optional<double[]> to(int axis) {
        double[] direction = new double[axes.count()];
        direction[axis] = 1;
        double[] centre = expansion.centre();
        return LinearSolver.solve(
                        this::pull,
                        edge -> expansion.precision().get(edge, edge) * centre[edge] * centre[edge] / 4
                                + CLOCK_PRECISION,
                        Arrays.copyOf(pull(direction), edges),
                        TOLERANCE)
                .map(response -> {
                    IntStream.range(0, edges).forEach(edge -> direction[edge] = -response[edge]);
                    return direction;
                });
    }

    private double[] conjugate(double[] direction, List<double[]> earlier) {
        for (double[] other : earlier) {
            double[] pull = pull(other);
            double share = MathArrays.linearCombination(direction, pull) / MathArrays.linearCombination(other, pull);
            Arrays.setAll(direction, axis -> direction[axis] - share * other[axis]);
        }
        return direction;
    }

    private Joint joint(double[] direction, int branches) {
        Map<Integer, Double> parameters = new TreeMap<>();
        IntStream.range(edges, axes.firstRate())
                .filter(axis -> direction[axis] != 0)
                .forEach(axis -> parameters.put(axes.coordinates[axis - edges], direction[axis]));
        double mean = mean(direction);
        return new Joint(
                parameters,
                IntStream.range(0, branches)
                        .map(axes.edges::edgeOf)
                        .mapToDouble(edge -> edge < 0 ? mean : direction[edge])
                        .toArray(),
                mean);
    }
}
