package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Expands one clock's likelihood, from differences of the exact gradient. An edge is tied only to its neighbours and,
 * through the sites' unknown rates, to the tree's whole length. So edges far apart are probed together (Curtis et al.
 * 1974), and the number of gradients does not grow with the tree.
 */
record Derivatives(Axes axes, List<PartitionSurface> surfaces) {
    static final double PARAMETER_STEP = 0.01;
    private static final double RELATIVE_STEP = 1e-4;

    /** Edges more steps apart than this have their remainders measured together. */
    private static final int REMAINDERS_APART = 4;

    /** Taylor's expansion, with entries for the edges within {@code reach} steps of each other. */
    Expansion at(double[] centre, int reach, DoubleConsumer progress) {
        int edges = axes.edges.count();
        double value = 0;
        double[] slope = new double[centre.length];
        Precision precision = axes.emptyPrecision(reach);
        for (Terms terms : PartitionSurface.map(surfaces, surface -> measure(surface, centre))) {
            value += terms.height;
            terms.addTo(slope, precision);
        }
        List<int[]> groups = axes.neighbourhoods.groupsApart(2 * reach);
        for (int done = 0; done < groups.size(); done++) {
            progress.accept((double) done / groups.size());
            int[] group = groups.get(done);
            // Equal steps of alternating sign let the far edges' small effects cancel.
            double step = RELATIVE_STEP
                    * Arrays.stream(group)
                            .mapToDouble(edge -> centre[edge])
                            .min()
                            .orElseThrow();
            double[] moved = centre.clone();
            IntStream.range(0, group.length).forEach(k -> moved[group[k]] += k % 2 == 0 ? step : -step);
            double[] there = edgeSlopes(moved);
            for (int edge : group) {
                Arrays.stream(precision.columns(edge))
                        .filter(near -> near < edges)
                        .forEach(near -> precision.addTwice(
                                edge, near, (slope[near] - there[near]) / (moved[edge] - centre[edge]) / 2));
            }
        }
        if (reach < edges) {
            addWholeLength(centre, slope, precision);
        }
        if (!Double.isFinite(value + Arrays.stream(precision.save()).sum())) {
            throw new IllegalStateException(
                    "The likelihood is not finite near the lengths that the model implies. Check the time unit of the priors.");
        }
        return Expansion.around(axes, centre, value, slope, precision, Remainder.none(centre.length));
    }

    double[] edgeSlopes(double[] point) {
        List<double[]> each = PartitionSurface.map(surfaces, surface -> {
            double[] own = new double[axes.edges.count()];
            surface.at(point, own);
            return own;
        });
        return IntStream.range(0, axes.edges.count())
                .mapToDouble(edge -> each.stream().mapToDouble(own -> own[edge]).sum())
                .toArray();
    }

    /** The least symmetric change that makes the curvature exact along a scaling of all edges (Powell 1970). */
    private void addWholeLength(double[] centre, double[] slope, Precision precision) {
        int edges = axes.edges.count();
        double norm = Math.sqrt(
                Arrays.stream(centre, 0, edges).map(root -> root * root).sum());
        double[] unit = Arrays.stream(centre, 0, edges).map(root -> root / norm).toArray();
        double step = RELATIVE_STEP * norm / 10;
        double[] moved = centre.clone();
        IntStream.range(0, edges).forEach(edge -> moved[edge] += step * unit[edge]);
        double[] there = edgeSlopes(moved);
        double[] missing = precision.times(unit);
        Arrays.setAll(missing, edge -> (slope[edge] - there[edge]) / step - missing[edge]);
        double along = IntStream.range(0, edges)
                .mapToDouble(edge -> missing[edge] * unit[edge])
                .sum();
        for (int edge = 0; edge < edges; edge++) {
            precision.u[edge] = unit[edge];
            precision.v[edge] = missing[edge] - along * unit[edge] / 2;
        }
    }

    /**
     * One partition's terms. It may share some of its own axes with others.
     *
     * @param slopes along the edges, and then along its own axes
     * @param rows for each of its own axes, the curvatures with the edges, and then with its own axes up to that one
     */
    private record Terms(int[] own, double height, double[] slopes, double[][] rows) {
        void addTo(double[] slope, Precision precision) {
            int edges = slopes.length - own.length;
            IntUnaryOperator axis = place -> place < edges ? place : own[place - edges];
            IntStream.range(0, slopes.length).forEach(place -> slope[axis.applyAsInt(place)] += slopes[place]);
            for (int i = 0; i < own.length; i++) {
                for (int place = 0; place <= edges + i; place++) {
                    precision.addTwice(
                            own[i], axis.applyAsInt(place), place < edges + i ? rows[i][place] : rows[i][place] / 2);
                }
            }
        }
    }

    private Terms measure(PartitionSurface surface, double[] centre) {
        int[] own = surface.ownAxes;
        int edges = axes.edges.count();
        double step = PARAMETER_STEP;
        double[] slopes = new double[edges + own.length];
        double[][] rows = new double[own.length][slopes.length];
        double height = surface.at(centre, slopes);
        double[] upper = new double[edges];
        double[] lower = new double[edges];
        for (int i = 0; i < own.length; i++) {
            double above = surface.beside(centre, own[i], step, upper);
            double below = surface.beside(centre, own[i], -step, lower);
            for (int edge = 0; edge < edges; edge++) {
                rows[i][edge] = (lower[edge] - upper[edge]) / (2 * step);
            }
            slopes[edges + i] = (above - below) / (2 * step);
            rows[i][edges + i] = (2 * height - above - below) / (step * step);
            for (int j = 0; j < i; j++) {
                double[] corner = centre.clone();
                corner[own[j]] += step;
                double drop = 2 * height - surface.beside(corner, own[i], step, null);
                corner[own[j]] -= 2 * step;
                drop -= surface.beside(corner, own[i], -step, null);
                rows[i][edges + j] = (drop / (step * step) - rows[i][edges + i] - rows[j][edges + j]) / 2;
            }
        }
        return new Terms(own, height, slopes, rows);
    }

    /** Gives each short edge its remainder, from the slope that the quadratic misses at some distances along it. */
    void measureRemainders(Expansion expansion, DoubleConsumer progress) {
        double[] centre = expansion.centre();
        double[][] distances = IntStream.range(0, axes.edges.count())
                .mapToObj(edge ->
                        Remainder.probes(centre[edge], expansion.precision().get(edge, edge)))
                .toArray(double[][]::new);
        List<int[]> groups = axes.neighbourhoods.groupsApart(REMAINDERS_APART);
        for (int done = 0; done < groups.size(); done++) {
            progress.accept((double) done / groups.size());
            int[] group = Arrays.stream(groups.get(done))
                    .filter(edge -> distances[edge].length > 0)
                    .toArray();
            double[][] missed = new double[group.length][Remainder.PROBES];
            for (int probe = 0; probe < Remainder.PROBES && group.length > 0; probe++) {
                double[] shift = new double[centre.length];
                for (int edge : group) {
                    shift[edge] = distances[edge][probe];
                }
                double[] there = edgeSlopes(IntStream.range(0, centre.length)
                        .mapToDouble(axis -> centre[axis] + shift[axis])
                        .toArray());
                double[] fall = expansion.precision().times(shift);
                for (int k = 0; k < group.length; k++) {
                    missed[k][probe] = there[group[k]] - expansion.slope()[group[k]] + fall[group[k]];
                }
            }
            for (int k = 0; k < group.length; k++) {
                expansion.remainders()[group[k]] =
                        Remainder.integrate(centre[group[k]], distances[group[k]], missed[k]);
            }
        }
    }
}
