package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.SiteModel;
import org.varve.api.sampling.Draw;
import org.varve.domain.PatternSlopes;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Journal;
import org.varve.phylo.SitePatterns;

/**
 * The local shape of the posterior along some coordinates of substitution parameters, and perhaps the log of their partitions'
 * rate. The curvature is the sum over sites of the squares of their slopes, which needs no second derivative (Berndt et al. 1974).
 */
public record Scores(ExactLikelihood exact, int[] partitions, int[] coordinates, boolean withRate) {
    private static final double STEP = 1e-4;
    private static final double PRIOR_STEP = 1e-2;

    /** The least curvature on an axis, which is about that of a flat Dirichlet prior. */
    private static final double LEAST_CURVATURE = 0.5;

    /** The slope, and minus the matrix of second derivatives. The rate's axis is the last. */
    public record Shape(double[] slope, double[][] information) {}

    public Shape at(ChainState state) {
        int size = coordinates.length + (withRate ? 1 : 0);
        Shape shape = new Shape(new double[size], new double[size][size]);
        Draw draw = state.draw(0, 0, 0);
        double[][] moved = Arrays.stream(coordinates)
                .mapToObj(coordinate -> beside(state, coordinate, STEP))
                .toArray(double[][]::new);
        for (int partition : partitions) {
            addSites(partition, draw, moved, state, shape);
        }
        for (int axis = 0; axis < size; axis++) {
            double curvature = 0;
            if (axis < coordinates.length) {
                int parameter = state.space.parameterAt(coordinates[axis]);
                double[] logs = DoubleStream.of(-PRIOR_STEP, 0, PRIOR_STEP)
                        .mapToObj(stepper(state, coordinates[axis]))
                        .mapToDouble(values ->
                                state.space.logPrior(parameter, values) + state.space.logJacobian(parameter, values))
                        .toArray();
                if (Double.isFinite(logs[0] + logs[2])) {
                    shape.slope[axis] += (logs[2] - logs[0]) / (2 * PRIOR_STEP);
                    curvature = (2 * logs[1] - logs[0] - logs[2]) / (PRIOR_STEP * PRIOR_STEP);
                }
            }
            shape.information[axis][axis] += Math.max(LEAST_CURVATURE, curvature);
        }
        return shape;
    }

    private static DoubleFunction<double[]> stepper(ChainState state, int coordinate) {
        return step -> beside(state, coordinate, step);
    }

    /** The values a step away, or the state's own at the end of their range. */
    private static double[] beside(ChainState state, int coordinate, double step) {
        double[] point = state.coordinates.clone();
        double[] values = state.values.clone();
        point[coordinate] += step;
        return state.space.updateValues(state.space.parameterAt(coordinate), point, values, new Journal())
                ? values
                : state.values;
    }

    private void addSites(int index, Draw draw, double[][] moved, ChainState state, Shape shape) {
        SitePatterns patterns = state.model.partitions().get(index).patterns();
        SiteModel sites = state.model.partitions().get(index).model();
        int[] own = state.space.allValuesOf(sites.parameters());
        SiteProcess here = exact.process(index, state.values);
        PatternSlopes slopes = new PatternSlopes(
                patterns, draw.topology(), exact.lengthsOf(index, draw), here, exact.kernel(index), STEP);
        double[][] byAxis = new double[shape.slope.length][];
        Arrays.setAll(
                byAxis,
                axis -> axis == moved.length
                        ? slopes.toward(here, STEP)
                        : slopes.toward(
                                sites.process(Arrays.stream(own)
                                        .mapToDouble(value -> moved[axis][value])
                                        .toArray()),
                                0));
        double[] weighted = new double[patterns.count()];
        for (int i = 0; i < byAxis.length; i++) {
            for (int pattern = 0; pattern < weighted.length; pattern++) {
                weighted[pattern] = state.likelihoodPower * patterns.weight(pattern) * byAxis[i][pattern];
                shape.slope[i] += weighted[pattern];
            }
            for (int j = 0; j <= i; j++) {
                for (int pattern = 0; pattern < weighted.length; pattern++) {
                    shape.information[i][j] += weighted[pattern] * byAxis[j][pattern];
                }
                shape.information[j][i] = shape.information[i][j];
            }
        }
    }
}
