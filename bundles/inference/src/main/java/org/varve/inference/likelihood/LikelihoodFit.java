package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.DatingModel;
import org.varve.inference.state.ParameterSpace;
import org.varve.support.QuasiNewton;

/** Fits the expansion of one clock's likelihood. A poor fit slows the exact sampler, but cannot bias it. */
public final class LikelihoodFit {
    private static final double PARAMETER_STEP = 0.01;
    private static final double RELATIVE_EDGE_STEP = 1e-4;
    private static final double FIRST_LENGTH = 0.03;
    private static final double FARTHEST_PARAMETER_STEP = 3;
    private static final double TOLERATED_ERROR = 20;
    private static final int MOST_HALVINGS = 20;

    /** The pull toward the prior's centre that keeps a parameter finite when the data do not bound it. */
    private static final double TETHER = 0.25;

    private final Axes axes;
    private final int edges;
    private final List<PartitionSurface> surfaces;
    private final double sites;
    private final double[] start;

    public LikelihoodFit(DatingModel model, ParameterSpace space, ExactLikelihood exact, int clock) {
        axes = Axes.ofAlignments(model, space, clock);
        edges = axes.edges.count();
        surfaces = Arrays.stream(axes.partitions)
                .mapToObj(partition -> new PartitionSurface(model, space, axes, exact, partition))
                .toList();
        sites = Arrays.stream(axes.partitions)
                .mapToDouble(partition ->
                        (double) model.partitions().get(partition).patterns().sites())
                .sum();
        start = new double[axes.count()];
        Arrays.fill(start, 0, edges, Math.sqrt(FIRST_LENGTH));
        double[] typical = space.typicalCoordinates();
        for (int i = 0; i < axes.coordinates.length; i++) {
            start[edges + i] = typical[axes.coordinates[i]];
        }
    }

    /** A point near the greatest likelihood, with every length above 0. */
    public double[] peak() {
        return peak(Math.max(0.02, 0.002 * axes.coordinates.length), Math.min(FIRST_LENGTH, 0.25 / sites));
    }

    /** The peak itself, as nearly as a Hessian file needs it. */
    double[] exactPeak() {
        return peak(1e-6, 1e-6);
    }

    private double[] peak(double smallGain, double shortest) {
        double[] point = QuasiNewton.maximise(start, this::tethered, smallGain);
        double meanRate = axes.firstRate() == axes.count() ? 1 : 0;
        for (int axis = axes.firstRate(); axis < axes.count(); axis++) {
            meanRate += axes.relativeRates.siteShares[axis - axes.firstRate()] * Math.exp(point[axis]);
        }
        for (int axis = axes.firstRate(); axis < axes.count(); axis++) {
            point[axis] -= Math.log(meanRate);
        }
        for (int edge = 0; edge < edges; edge++) {
            point[edge] = Math.sqrt(Math.max(meanRate * point[edge] * point[edge], shortest));
        }
        return point;
    }

    private double tethered(double[] point, double @Nullable [] slope, double[] curvature) {
        double total = 0;
        for (int axis = 0; axis < point.length; axis++) {
            // On an edge, this is an exponential prior with mean 1.
            double stiffness = axis < edges ? 2 : TETHER;
            double distance = axis < edges ? point[axis] : point[axis] - start[axis];
            total -= stiffness * distance * distance / 2;
            if (slope != null) {
                slope[axis] = -stiffness * distance;
                curvature[axis] = stiffness + (axis < edges ? 4 * sites : 0);
            }
        }
        double[] edgeSlopes = new double[edges];
        for (PartitionSurface surface : surfaces) {
            double here = surface.at(point, slope == null ? null : edgeSlopes);
            total += here;
            if (slope != null) {
                add(edgeSlopes, 1, slope);
                for (int axis : surface.ownAxes) {
                    double above = surface.beside(point, axis, PARAMETER_STEP, null);
                    double below = surface.beside(point, axis, -PARAMETER_STEP, null);
                    double rise = (above - below) / (2 * PARAMETER_STEP);
                    slope[axis] += rise;
                    curvature[axis] +=
                            Math.max(Math.abs(rise), (2 * here - above - below) / (PARAMETER_STEP * PARAMETER_STEP));
                }
            }
        }
        return total;
    }

    /** A point toward {@code target} that is no farther than the expansion is any guide. */
    public double[] toward(Expansion expansion, double[] target) {
        double[] point = target.clone();
        for (int halving = 0; halving < MOST_HALVINGS; halving++) {
            double drop = Math.abs(expansion.at(point, new double[point.length]) - expansion.value());
            boolean near = IntStream.range(edges, point.length)
                    .allMatch(axis -> Math.abs(point[axis] - expansion.centre()[axis]) < FARTHEST_PARAMETER_STEP);
            if (near && error(expansion, point) > -(TOLERATED_ERROR + drop)) {
                break;
            }
            Arrays.setAll(point, axis -> (point[axis] + expansion.centre()[axis]) / 2);
        }
        return point;
    }

    /** The exact log likelihood at a point, less an expansion's. */
    public double error(Expansion expansion, double[] point) {
        return surfaces.stream().mapToDouble(surface -> surface.at(point, null)).sum()
                - expansion.at(point, new double[point.length]);
    }

    /** The expansion around a point, made concave if it is not. Remainders are measured only if it is {@code thorough}. */
    public Expansion expand(double[] centre, boolean thorough, DoubleConsumer progress) {
        Expansion expansion = differentiate(centre, done -> progress.accept(thorough ? done / 2 : done));
        for (int edge = 0; thorough && edge < edges; edge++) {
            progress.accept(0.5 + 0.5 * edge / edges);
            int axis = edge;
            expansion.remainders()[edge] = Remainder.measure(
                    centre[edge],
                    expansion.slope()[edge],
                    expansion.precision()[edge][edge],
                    distance -> surfaces.stream()
                                    .mapToDouble(surface -> surface.beside(centre, axis, distance, null))
                                    .sum()
                            - expansion.value());
        }
        Concavity.enforce(axes, centre, expansion.slope(), expansion.precision());
        return expansion;
    }

    /** Taylor's expansion, from differences of the exact gradient. */
    Expansion differentiate(double[] centre, DoubleConsumer progress) {
        double value = 0;
        double[] slope = new double[centre.length];
        double[][] precision = new double[centre.length][centre.length];
        double[] here = new double[edges];
        double[] there = new double[edges];
        for (int s = 0; s < surfaces.size(); s++) {
            PartitionSurface surface = surfaces.get(s);
            double height = surface.at(centre, here);
            value += height;
            add(here, 1, slope);
            for (int edge = 0; edge < edges; edge++) {
                progress.accept((s + (double) edge / edges) / surfaces.size());
                double step = RELATIVE_EDGE_STEP * centre[edge];
                surface.beside(centre, edge, step, there);
                add(here, 1 / step, precision[edge]);
                add(there, -1 / step, precision[edge]);
            }
            expandParameters(surface, centre, height, slope, precision);
        }
        for (int i = 0; i < centre.length; i++) {
            for (int j = 0; j < i; j++) {
                precision[i][j] = i < edges ? (precision[i][j] + precision[j][i]) / 2 : precision[i][j];
                precision[j][i] = precision[i][j];
            }
        }
        if (!Double.isFinite(
                value + Arrays.stream(precision).flatMapToDouble(Arrays::stream).sum())) {
            throw new IllegalStateException(
                    "The likelihood is not finite near the lengths that the model implies. Check the time unit of the priors.");
        }

        return Expansion.around(axes, centre, value, slope, precision, Remainder.none(centre.length));
    }

    /** Fills the lower triangle in the rows of a partition's own axes. */
    private void expandParameters(
            PartitionSurface surface, double[] centre, double height, double[] slope, double[][] precision) {
        int[] own = surface.ownAxes;
        double step = PARAMETER_STEP;
        double[] edgeSlopes = new double[edges];
        double[] drops = new double[own.length];
        for (int i = 0; i < own.length; i++) {
            double above = surface.beside(centre, own[i], step, edgeSlopes);
            add(edgeSlopes, -0.5 / step, precision[own[i]]);
            double below = surface.beside(centre, own[i], -step, edgeSlopes);
            add(edgeSlopes, 0.5 / step, precision[own[i]]);
            slope[own[i]] = (above - below) / (2 * step);
            drops[i] = 2 * height - above - below;
            precision[own[i]][own[i]] = drops[i] / (step * step);
            for (int j = 0; j < i; j++) {
                double[] corner = centre.clone();
                corner[own[j]] += step;
                double drop = 2 * height - surface.beside(corner, own[i], step, null);
                corner[own[j]] -= 2 * step;
                drop -= surface.beside(corner, own[i], -step, null);
                precision[own[i]][own[j]] = (drop - drops[i] - drops[j]) / (2 * step * step);
            }
        }
    }

    private static void add(double[] terms, double factor, double[] sums) {
        for (int i = 0; i < terms.length; i++) {
            sums[i] += factor * terms[i];
        }
    }
}
