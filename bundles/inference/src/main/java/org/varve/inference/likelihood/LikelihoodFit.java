package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.inference.state.ParameterSpace;
import org.varve.statistics.QuasiNewton;
import org.varve.statistics.QuasiNewton.Objective;

/** Fits the expansion of one clock's likelihood. A poor fit slows the exact sampler, but cannot bias it. */
public final class LikelihoodFit {
    private static final double PARAMETER_STEP = Derivatives.PARAMETER_STEP;
    private static final double FIRST_LENGTH = 0.03;
    private static final double FARTHEST_PARAMETER_STEP = 3;
    private static final double TOLERATED_ERROR = 20;
    private static final int MOST_HALVINGS = 20;

    /** The exact slope has no bound near a length of 0, where a surrogate may let a pilot go. So a point's pull on an edge is cut at so many SDs. */
    private static final double MOST_MISSED = 10;

    private static final double ROUGH_GAIN_PER_EDGE = 0.5;

    /** The posterior lies about 0.5 for each axis below the peak, so gains far under that are not worth their gradients. */
    private static final double SMALL_GAIN_PER_AXIS = 0.002;

    /** The pull toward the prior's centre that keeps a parameter finite when the data do not bound it. */
    private static final double TETHER = 0.25;

    private final Model model;
    private final ParameterSpace space;
    private final Axes axes;
    private final int edges;
    private final List<PartitionSurface> surfaces;
    private final double sites;
    private final double[] start;

    public LikelihoodFit(Model model, ParameterSpace space, ExactLikelihood exact, int clock) {
        this.model = model;
        this.space = space;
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

    /** A point near the greatest likelihood, with every length above 0. Each objective is climbed as {@code watched} gives it. */
    public double[] peak(UnaryOperator<Objective> watched) {
        return peakFrom(start, watched);
    }

    /** The same, with a pause once most of the way is done, in which the likelihood may be changed for a cheaper one. */
    public double[] peak(UnaryOperator<Objective> watched, Runnable nearby) {
        double[] near = QuasiNewton.maximise(start, watched.apply(this::tethered), ROUGH_GAIN_PER_EDGE * edges);
        nearby.run();
        return peakFrom(near, watched);
    }

    private double[] peakFrom(double[] from, UnaryOperator<Objective> watched) {
        return peak(
                from,
                watched.apply(this::tethered),
                Math.max(0.02, SMALL_GAIN_PER_AXIS * axes.count()),
                Math.min(FIRST_LENGTH, 0.25 / sites));
    }

    private double[] peak(double[] from, Objective objective, double smallGain, double shortest) {
        double[] point = QuasiNewton.maximise(from, objective, smallGain);
        double meanRate = axes.firstRate() == axes.count() ? 1 : 0;
        for (int axis = axes.firstRate(); axis < axes.count(); axis++) {
            meanRate += axes.siteShare(axis) * Math.exp(point[axis]);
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
        return total + exactly(point, slope, curvature);
    }

    /** The log likelihood. Its slope and a guess at its curvature in the parameters are added, unless {@code slope} is null. */
    private double exactly(double[] point, double @Nullable [] slope, double[] curvature) {
        if (slope == null) {
            return exactly(point);
        }
        double total = 0;
        for (Shape shape : PartitionSurface.map(surfaces, surface -> shape(surface, point))) {
            total += shape.height;
            Arrays.setAll(slope, axis -> slope[axis] + shape.slope[axis]);
            Arrays.setAll(curvature, axis -> curvature[axis] + shape.curvature[axis]);
        }
        return total;
    }

    private double exactly(double[] point) {
        return PartitionSurface.map(surfaces, surface -> surface.at(point, null)).stream()
                .mapToDouble(Double::doubleValue)
                .sum();
    }

    private record Shape(double height, double[] slope, double[] curvature) {}

    private static Shape shape(PartitionSurface surface, double[] point) {
        double[] slope = new double[point.length];
        double[] curvature = new double[point.length];
        double here = surface.at(point, slope);
        for (int axis : surface.ownAxes) {
            double above = surface.beside(point, axis, PARAMETER_STEP, null);
            double below = surface.beside(point, axis, -PARAMETER_STEP, null);
            slope[axis] = (above - below) / (2 * PARAMETER_STEP);
            curvature[axis] =
                    Math.max(Math.abs(slope[axis]), (2 * here - above - below) / (PARAMETER_STEP * PARAMETER_STEP));
        }
        return new Shape(here, slope, curvature);
    }

    /** A point toward {@code target} that is no farther than the expansion is any guide. */
    public double[] toward(Expansion expansion, double[] target) {
        double[] point = target.clone();
        for (int halving = 0; halving < MOST_HALVINGS; halving++) {
            double drop = Math.abs(expansion.at(point) - expansion.value());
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
        return exactly(point) - expansion.at(point);
    }

    /** The exact slope at a point: along all axes, or along the edges alone. */
    public record Probe(double[] point, double[] slope) {}

    public List<Probe> probe(List<double[]> points, boolean allAxes, DoubleConsumer progress) {
        List<Probe> probes = new ArrayList<>();
        for (double[] point : points) {
            progress.accept((double) probes.size() / points.size());
            double[] slope = allAxes ? new double[point.length] : new Derivatives(axes, surfaces).edgeSlopes(point);
            if (allAxes) {
                exactly(point, slope, new double[point.length]);
            }
            probes.add(new Probe(point, slope));
        }
        return probes;
    }

    private double[] missed(Expansion expansion, Probe probe) {
        double[] own = new double[probe.point.length + 2];
        expansion.writeSlope(probe.point, own);
        double[] missed = new double[probe.slope.length];
        for (int axis = 0; axis < missed.length; axis++) {
            double most = axis < edges
                    ? MOST_MISSED * Math.sqrt(expansion.precision().get(axis, axis))
                    : Double.POSITIVE_INFINITY;
            missed[axis] = Math.max(-most, Math.min(most, probe.slope[axis] - own[axis]));
        }
        return missed;
    }

    /**
     * The expansion, tilted so that its slope is right on average over some points. What it misses on each edge is small, but has one sign,
     * and so adds up along a direction such as the tree's length.
     */
    public Expansion tilted(Expansion expansion, List<Probe> probes) {
        double[] sum = new double[axes.count()];
        for (Probe probe : probes) {
            double[] missed = missed(expansion, probe);
            Arrays.setAll(sum, axis -> sum[axis] + missed[axis]);
        }
        Arrays.setAll(sum, axis -> expansion.slope()[axis] + sum[axis] / probes.size());
        return Arrays.stream(sum).allMatch(Double::isFinite) ? expansion.withSlope(sum) : expansion;
    }

    /** The expansion with the skew that best gives the slopes that it misses. */
    public Expansion skewed(Expansion expansion, List<Probe> probes) {
        return expansion.with(SkewFit.of(
                Skew.around(axes, expansion.centre(), expansion.precision()),
                probes.stream().map(Probe::point).toList(),
                probes.stream().map(probe -> missed(expansion, probe)).toList()));
    }

    /** The expansion around a point, made concave if it is not. Remainders are measured only if it is {@code thorough}. */
    public Expansion expand(double[] centre, boolean thorough, DoubleConsumer progress) {
        Derivatives derivatives = new Derivatives(axes, surfaces);
        Expansion expansion = derivatives.at(centre, axes.reach(), done -> progress.accept(thorough ? done / 2 : done));
        if (thorough) {
            derivatives.measureRemainders(expansion, done -> progress.accept(0.5 + done / 2));
        }
        double ridge = Concavity.enforce(axes, centre, expansion.slope(), expansion.precision());
        return expansion.on(
                Axes.ofAlignments(model, space, axes.clock, FreeRates.determined(model, space, expansion, ridge)));
    }

    /** Taylor's expansion at the peak itself, with every entry, as a Hessian file needs it. */
    Expansion atExactPeak() {
        return new Derivatives(axes, surfaces).at(peak(start, this::tethered, 1e-6, 1e-6), edges, done -> {});
    }
}
