package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.model.Model;
import org.varve.inference.state.Journal;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.UnrootedEdges;

/** One partition's exact log likelihood as a function of a point on its clock's axes. */
final class PartitionSurface {
    /** The length of a branch that no sequence sees, which makes no difference. */
    private static final double UNSEEN = 0.01;

    final int[] ownAxes;

    private final Axes axes;
    private final ParameterSpace space;
    private final ExactLikelihood exact;
    private final int partition;
    private final int[] parameters;
    private final int rateAxis;
    private final Journal journal = new Journal();
    private final double[] coordinates;
    private final double[] values;
    private final double[] lengths;
    private final double[] branchGradient;

    PartitionSurface(Model model, ParameterSpace space, Axes axes, ExactLikelihood exact, int partition) {
        this.axes = axes;
        this.space = space;
        this.exact = exact;
        this.partition = partition;
        parameters = space.indicesOf(model.partitions().get(partition).model().parameters());
        rateAxis = axes.rateAxis(partition);
        ownAxes = axes.ownAxes(partition);
        coordinates = new double[space.coordinateCount()];
        values = new double[space.valueCount()];
        lengths = new double[model.topology().nodes()];
        Arrays.fill(lengths, UNSEEN);
        branchGradient = new double[lengths.length];
    }

    /** Each has a kernel of its own, so idle threads take some of them. */
    static <T> List<T> map(List<PartitionSurface> surfaces, Function<PartitionSurface, T> measure) {
        return Parallel.map(surfaces.size(), Parallel.COARSE, index -> measure.apply(surfaces.get(index)));
    }

    /** The log likelihood, and its derivatives along the edges' axes if they are wanted. */
    double at(double[] point, double @Nullable [] edgeSlopes) {
        UnrootedEdges edges = axes.edges;
        for (int axis : ownAxes) {
            if (axis != rateAxis) {
                coordinates[axes.coordinates[axis - edges.count()]] = point[axis];
            }
        }
        journal.commit();
        for (int parameter : parameters) {
            if (!space.updateValues(parameter, coordinates, values, journal)) {
                return Double.NEGATIVE_INFINITY;
            }
        }
        double rate = rateAxis < 0 ? 1 : Math.exp(point[rateAxis]);
        for (int edge = 0; edge < edges.count(); edge++) {
            for (int branch : edges.branches(edge)) {
                lengths[branch] = rate * point[edge] * point[edge] / edges.branches(edge).length;
            }
        }
        double logLikelihood = exact.evaluate(partition, lengths, values, edgeSlopes == null ? null : branchGradient);
        for (int edge = 0; edgeSlopes != null && edge < edges.count(); edge++) {
            edgeSlopes[edge] = 2 * rate * point[edge] * branchGradient[edges.branches(edge)[0]];
        }
        return logLikelihood;
    }

    /** The same a step away along one axis. */
    double beside(double[] point, int axis, double step, double @Nullable [] edgeSlopes) {
        double[] moved = point.clone();
        moved[axis] += step;
        return at(moved, edgeSlopes);
    }
}
