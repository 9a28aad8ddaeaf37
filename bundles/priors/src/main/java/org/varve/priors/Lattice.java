package org.varve.priors;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Erf;
import org.varve.api.density.Density;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Chronology;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;

/**
 * The outer quadrature over a tree prior's free parameters: the trapezoid rule in the normal scores of their priors,
 * on a lattice that spreads from the peak for as long as the calibrations leave it any weight.
 */
final class Lattice {
    static final double DEPTH = 9;

    private static final int MOST_DIMENSIONS = 2;
    private static final int MOST_POINTS = 3000;
    private static final double FARTHEST = 7;

    /** One set of values; the weight is the prior's. */
    record Point(AgeDensity density, double logWeight) {}

    private final Chronology chronology;
    private final MarkovField field;
    private final List<ModelParameter> parameters;
    private final List<ModelParameter> free;
    private final Map<List<Double>, Double> quantiles = new HashMap<>();

    private Lattice(Chronology chronology, AgeGrid grid) {
        this.chronology = chronology;
        field = new MarkovField(chronology, grid, new int[0], true);
        parameters = chronology.treePrior().reduced(chronology.parameters());
        free = parameters.stream().filter(ModelParameter::isFree).toList();
    }

    /** The points, with the peak first; empty if the prior does not factorise or the lattice cannot cover it. */
    static List<Point> of(Chronology chronology, AgeGrid grid) {
        Lattice lattice = new Lattice(chronology, grid);
        if (chronology.hasTies()
                || !chronology.tips().isEmpty()
                || !chronology.relativeAges().isEmpty()
                || lattice.free.size() > MOST_DIMENSIONS
                || lattice.point(new double[lattice.free.size()]).density().isCoupled()
                || lattice.point(new double[lattice.free.size()]).density().dependsOnYoungest()) {
            return List.of();
        }
        return lattice.spread();
    }

    /** The tree prior at the medians of its parameters. */
    static Point typical(Chronology chronology, AgeGrid grid) {
        Lattice lattice = new Lattice(chronology, grid);
        return lattice.point(new double[lattice.free.size()]);
    }

    private Point point(double[] scores) {
        double[] values = parameters.stream()
                .mapToDouble(parameter -> parameter.prior() instanceof Prior.Fixed fixed
                        ? fixed.values()[0]
                        : value(free.indexOf(parameter), scores[free.indexOf(parameter)]))
                .toArray();
        return new Point(
                chronology.ageDensity(values),
                -Arrays.stream(scores).map(score -> score * score / 2).sum());
    }

    private double value(int dimension, double score) {
        return quantiles.computeIfAbsent(List.of((double) dimension, score), key -> {
            Density prior = ((Prior.Independent) free.get(dimension).prior()).density();
            double from = prior.cdf(0);
            double to = free.get(dimension).domain() == Domain.UNIT ? prior.cdf(1) : 1;
            return prior.quantile(from + (to - from) * Erf.erfc(-score / Math.sqrt(2)) / 2);
        });
    }

    private double height(double[] scores) {
        if (Arrays.stream(scores).anyMatch(score -> Math.abs(score) > FARTHEST)) {
            return Double.NEGATIVE_INFINITY;
        }
        Point point = point(scores);
        double height = field.passUp(point.density()) + point.logWeight();
        return Double.isNaN(height) ? Double.NEGATIVE_INFINITY : height;
    }

    private static double[] moved(double[] scores, int dimension, double step) {
        double[] moved = scores.clone();
        moved[dimension] += step;
        return moved;
    }

    private double[] climb() {
        double[] peak = new double[free.size()];
        double best = height(peak);
        for (double step = 1; step > 0.03; ) {
            double before = best;
            for (int direction = 0; direction < 2 * peak.length; direction++) {
                double[] next = moved(peak, direction / 2, direction % 2 == 0 ? step : -step);
                double height = height(next);
                peak = height > best ? next : peak;
                best = Math.max(best, height);
            }
            step = best > before ? step : step / 2;
        }
        return peak;
    }

    private List<Point> spread() {
        double[] peak = climb();
        double top = height(peak);
        double[] spacings = new double[peak.length];
        for (int d = 0; d < peak.length; d++) {
            double curvature = (2 * top - height(moved(peak, d, 0.1)) - height(moved(peak, d, -0.1))) / 0.01;
            // The trapezoid rule is all but exact on a Gaussian at this spacing. A rate moves the ages too, so it needs
            // a finer one.
            spacings[d] = Math.min(free.get(d).timePower() == 0 ? 0.9 : 0.3, 1.2 / Math.sqrt(Math.max(1, curvature)));
        }
        List<Point> points = new ArrayList<>();
        Deque<List<Integer>> waiting = new ArrayDeque<>(List.of(Collections.nCopies(peak.length, 0)));
        Set<List<Integer>> seen = new HashSet<>(waiting);
        while (!waiting.isEmpty()) {
            List<Integer> cell = waiting.remove();
            double[] scores = IntStream.range(0, peak.length)
                    .mapToDouble(d -> peak[d] + cell.get(d) * spacings[d])
                    .toArray();
            if (!Double.isFinite(top)
                    || seen.size() > MOST_POINTS
                    || Arrays.stream(scores).anyMatch(score -> Math.abs(score) > FARTHEST)) {
                return List.of();
            }
            if (height(scores) > top - DEPTH) {
                points.add(point(scores));
                for (int direction = 0; direction < 2 * peak.length; direction++) {
                    List<Integer> next = new ArrayList<>(cell);
                    next.set(direction / 2, cell.get(direction / 2) + (direction % 2 == 0 ? 1 : -1));
                    if (seen.add(next)) {
                        waiting.add(next);
                    }
                }
            }
        }
        return points;
    }
}
