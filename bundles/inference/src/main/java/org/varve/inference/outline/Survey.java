package org.varve.inference.outline;

import static org.varve.statistics.Vectors.plus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** Walks down each crest from a density's peak. */
final class Survey {
    /** That for a curvature. */
    static final double STEP = 0.01;

    private static final double LEAST_CURVATURE = 0.1;

    /** A crest whose variable has a smaller SD than this is taken to be straight. */
    private static final double BENDING_SD = 0.1;

    /** A crest is followed until the log density has fallen by so much. */
    private static final double DEPTH = 8;

    private static final int MOST_KNOTS = 10;
    private static final int MOST_TRIES = 3;

    /** In SDs at the peak: the step for a slope across a crest, and the farthest that one slope may lead. */
    private static final double STEP_ACROSS = 0.05;

    private static final double FARTHEST_ACROSS = 2;

    /** A point with a smaller slope across a crest than this, in those SDs, is on it. */
    private static final double ON_CREST = 0.3;

    private final ToDoubleFunction<double[]> logDensity;
    private final double[] peak;
    private final double top;

    Survey(ToDoubleFunction<double[]> logDensity, double[] peak) {
        this.logDensity = logDensity;
        this.peak = peak;
        top = logDensity.applyAsDouble(peak);
    }

    private static double[] unit(int variable, int size) {
        double[] unit = new double[size];
        unit[variable] = 1;
        return unit;
    }

    private double height(double[] offset) {
        return logDensity.applyAsDouble(plus(peak, 1, offset)) - top;
    }

    /** A variable, with how the later ones follow one SD of it. These directions are conjugate, and have the curvature 1. */
    private record Axis(int variable, double[] direction, double rise) {}

    Optional<Outline> outline() {
        List<Axis> axes = covariance().map(this::axes).orElse(List.of());
        List<Crest> crests = new ArrayList<>();
        for (int k = 0; k < axes.size(); k++) {
            Axis axis = axes.get(k);
            List<Axis> across =
                    axis.direction[axis.variable] < BENDING_SD ? List.of() : axes.subList(k + 1, axes.size());
            List<Crest.Knot> knots = descend(axis, -1, across);
            Collections.reverse(knots);
            knots.add(new Crest.Knot(new double[peak.length], 0));
            knots.addAll(descend(axis, 1, across));
            if (knots.size() > 1) {
                crests.add(new Crest(axis.variable, knots));
            }
        }
        return crests.size() == peak.length ? Optional.of(new Outline(peak, top, crests)) : Optional.empty();
    }

    private Optional<RealMatrix> covariance() {
        int size = peak.length;
        double[][] curvatures = new double[size][size];
        for (int i = 0; i < size; i++) {
            curvatures[i][i] = curvatureAlong(unit(i, size));
            for (int j = 0; j < i; j++) {
                curvatures[i][j] =
                        (curvatureAlong(plus(unit(i, size), 1, unit(j, size))) - curvatures[i][i] - curvatures[j][j])
                                / 2;
                curvatures[j][i] = curvatures[i][j];
            }
        }
        if (!Arrays.stream(curvatures).flatMapToDouble(Arrays::stream).allMatch(Double::isFinite)) {
            return Optional.empty();
        }
        EigenDecomposition eigen = new EigenDecomposition(MatrixUtils.createRealMatrix(curvatures));
        RealMatrix variances = MatrixUtils.createRealDiagonalMatrix(Arrays.stream(eigen.getRealEigenvalues())
                .map(curvature -> 1 / Math.max(LEAST_CURVATURE, curvature))
                .toArray());
        return Optional.of(eigen.getV().multiply(variances).multiply(eigen.getVT()));
    }

    private double curvatureAlong(double[] direction) {
        double[] origin = new double[peak.length];
        return -(height(plus(origin, STEP, direction)) + height(plus(origin, -STEP, direction))) / (STEP * STEP);
    }

    /** Cholesky's factor, with the widest variable first, since that is the most skewed. */
    private List<Axis> axes(RealMatrix covariance) {
        List<Integer> left = IntStream.range(0, peak.length - 1).boxed().collect(Collectors.toList());
        List<Axis> axes = new ArrayList<>();
        RealMatrix rest = covariance;
        while (axes.size() < peak.length) {
            RealMatrix now = rest;
            int variable = left.stream()
                    .max(Comparator.comparingDouble(k -> now.getEntry(k, k)))
                    .orElse(peak.length - 1);
            left.remove((Integer) variable);
            RealVector direction = now.getColumnVector(variable).mapDivide(Math.sqrt(now.getEntry(variable, variable)));
            axes.forEach(earlier -> direction.setEntry(earlier.variable, 0));
            axes.add(new Axis(
                    variable,
                    direction.toArray(),
                    height(direction.mapMultiply(STEP_ACROSS).toArray())));
            rest = now.subtract(direction.outerProduct(direction));
        }
        return axes;
    }

    /** The knots on one side, which lie about as far apart in height as a normal density's SDs do. */
    private List<Crest.Knot> descend(Axis axis, int side, List<Axis> across) {
        List<Crest.Knot> knots = new ArrayList<>();
        Crest.Knot last = new Crest.Knot(new double[peak.length], 0);
        double[] stride = plus(last.offset(), side, axis.direction);
        for (int failures = 0; knots.size() < MOST_KNOTS && last.height() > -DEPTH && failures <= MOST_TRIES; ) {
            Crest.Knot next = settle(plus(last.offset(), 1, stride), across);
            double deviations = deviations(next) - deviations(last);
            if (deviations < 2) {
                stride = plus(
                        new double[peak.length], 1 / Math.max(0.5, deviations), plus(next.offset(), -1, last.offset()));
                knots.add(next);
                last = next;
            } else {
                stride = plus(stride, -0.6, stride);
                failures++;
            }
        }
        return knots;
    }

    private static double deviations(Crest.Knot knot) {
        return Math.sqrt(2 * Math.max(0, -knot.height()));
    }

    /** Newton's steps onto the crest, by the peak's curvature. */
    private Crest.Knot settle(double[] offset, List<Axis> across) {
        Crest.Knot best = new Crest.Knot(offset, height(offset));
        for (int round = 0; round < MOST_TRIES && Double.isFinite(best.height()); round++) {
            double[] step = new double[peak.length];
            double squares = 0;
            for (Axis axis : across) {
                double slope = (height(plus(best.offset(), STEP_ACROSS, axis.direction)) - best.height() - axis.rise)
                        / STEP_ACROSS;
                step = plus(step, slope, axis.direction);
                squares += slope * slope;
            }
            double steepness = Math.sqrt(squares);
            if (!(steepness > ON_CREST / 2 && Double.isFinite(steepness))) {
                break;
            }
            best = climb(best, step, Math.min(1, FARTHEST_ACROSS / steepness));
            if (steepness < 3 * ON_CREST) {
                break;
            }
        }
        return best;
    }

    private Crest.Knot climb(Crest.Knot from, double[] step, double first) {
        double share = first;
        for (int tries = 0; tries < MOST_TRIES; tries++, share /= 3) {
            double[] offset = plus(from.offset(), share, step);
            double height = height(offset);
            if (height > from.height()) {
                return new Crest.Knot(offset, height);
            }
        }
        return from;
    }
}
