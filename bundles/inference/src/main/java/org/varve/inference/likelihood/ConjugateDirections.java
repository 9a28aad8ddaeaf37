package org.varve.inference.likelihood;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.varve.api.model.DatingModel;
import org.varve.inference.state.ParameterSpace;

/**
 * Directions in which substitution parameters can move independently of each other, by Gram-Schmidt in an expansion's
 * precision. A gamma shape, for one, is tightly tied to the tree's length, and alone it can hardly move.
 */
public final class ConjugateDirections {
    /** Stands in for the prior where the data say nothing. */
    private static final double PRIOR_PRECISION = 0.5;

    private final Expansion expansion;
    private final Axes axes;

    /** For each partition, conjugate vectors that span its parameters' axes. */
    private final Map<Integer, List<double[]>> bases = new LinkedHashMap<>();

    public ConjugateDirections(Expansion expansion, DatingModel model, ParameterSpace space) {
        this.expansion = expansion;
        axes = expansion.axes();
        for (int partition : axes.partitions) {
            List<double[]> basis = new ArrayList<>();
            for (int parameter :
                    space.indicesOf(model.partitions().get(partition).model().parameters())) {
                for (int axis : axes.axesOf(parameter)) {
                    basis.add(conjugate(unit(axis), basis));
                }
            }
            bases.put(partition, basis);
        }
    }

    /** Directions within each partition's parameters, as weights by coordinate. */
    public List<Map<Integer, Double>> withinPartitions() {
        return bases.values().stream()
                .flatMap(List::stream)
                .map(this::byCoordinate)
                .filter(weights -> weights.size() > 1)
                .toList();
    }

    /** How the parameters follow a unit rise in the log of every length. */
    public Map<Integer, Double> alongLengths() {
        double[] direction = new double[axes.count()];
        for (int edge = 0; edge < axes.edges.count(); edge++) {
            direction[edge] = expansion.centre()[edge] / 2;
        }
        return byCoordinate(conjugate(
                direction, bases.values().stream().flatMap(List::stream).toList()));
    }

    /** How one partition's parameters follow a unit rise in the log of its rate. */
    public Map<Integer, Double> alongRate(int partition) {
        double[] direction = unit(axes.firstRate() + partition);
        return byCoordinate(conjugate(direction, requireNonNull(bases.get(partition))));
    }

    private double[] unit(int axis) {
        double[] direction = new double[axes.count()];
        direction[axis] = 1;
        return direction;
    }

    private double[] conjugate(double[] direction, List<double[]> basis) {
        double[] result = direction.clone();
        for (double[] vector : basis) {
            double overlap = product(vector, direction) / product(vector, vector);
            Arrays.setAll(result, axis -> result[axis] - overlap * vector[axis]);
        }
        return result;
    }

    private double product(double[] sparse, double[] other) {
        double sum = 0;
        for (int i = 0; i < sparse.length; i++) {
            for (int j = 0; sparse[i] != 0 && j < other.length; j++) {
                sum += sparse[i] * (expansion.precision()[i][j] + (i == j ? PRIOR_PRECISION : 0)) * other[j];
            }
        }
        return sum;
    }

    private Map<Integer, Double> byCoordinate(double[] direction) {
        Map<Integer, Double> weights = new TreeMap<>();
        for (int i = 0; i < axes.coordinates.length; i++) {
            if (direction[axes.edges.count() + i] != 0) {
                weights.put(axes.coordinates[i], direction[axes.edges.count() + i]);
            }
        }
        return weights;
    }
}
