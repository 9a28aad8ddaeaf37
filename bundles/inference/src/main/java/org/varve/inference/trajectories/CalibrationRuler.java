package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The mass under a node's calibrations, whose log density is taken to be linear between knots. On it, a bound is no wall for a trajectory to run into. */
final class CalibrationRuler implements Ruler {
    /** The density follows the calibrations from their highest within so many SDs of the typical age, down by so many log units. Masses then keep their digits. */
    private static final double NEAR = 4;

    private static final double DEPTH = 20;

    /** What stands in for the log of 0. */
    private static final double ABYSS = 300;

    /** The error in the log density that is tolerated near the typical age. */
    private static final double TOLERANCE = 0.02;

    private static final int MOST_HALVINGS = 10;

    private final double[] knots;
    private final double[] masses;
    private final double[] densities;

    /** By cell, those of the log density. */
    private final double[] slopes;

    private final double[] missedSlopes;

    /** For ages from 0 to a limit. */
    CalibrationRuler(DoubleUnaryOperator logDensity, double typical, double spread, double limit) {
        double[] coarse = DoubleStream.concat(
                        DoubleStream.of(0, typical, limit),
                        DoubleStream.iterate(spread, distance -> distance < limit, distance -> 2 * distance)
                                .flatMap(distance -> DoubleStream.of(typical - distance, typical + distance)))
                .filter(age -> age >= 0 && age <= limit)
                .sorted()
                .toArray();
        double highest = Arrays.stream(coarse)
                .filter(age -> Math.abs(age - typical) <= NEAR * spread)
                .map(logDensity)
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        Outline outline = new Outline(logDensity, highest, typical, spread, new TreeMap<>());
        IntStream.range(1, coarse.length).forEach(i -> outline.refine(coarse[i - 1], coarse[i], MOST_HALVINGS));
        knots = outline.logs.keySet().stream().mapToDouble(Double::doubleValue).toArray();
        double[] logs = Arrays.stream(knots).map(outline::at).toArray();
        double[] followed = Arrays.stream(logs)
                .map(log -> Math.max(-DEPTH, Math.min(0, log)))
                .toArray();
        densities = Arrays.stream(followed).map(Math::exp).toArray();
        slopes = new double[knots.length - 1];
        missedSlopes = new double[slopes.length];
        masses = new double[knots.length];
        for (int cell = 0; cell < slopes.length; cell++) {
            double width = knots[cell + 1] - knots[cell];
            slopes[cell] = (followed[cell + 1] - followed[cell]) / width;
            missedSlopes[cell] = (logs[cell + 1] - logs[cell]) / width - slopes[cell];
            masses[cell + 1] = mass(cell, width);
        }
    }

    /** The log density less its highest, at the ages that a straight line would miss. */
    private record Outline(
            DoubleUnaryOperator logDensity,
            double highest,
            double typical,
            double spread,
            NavigableMap<Double, Double> logs) {
        double at(double age) {
            return logs.computeIfAbsent(age, any -> {
                double log = logDensity.applyAsDouble(age) - highest;
                return log > -ABYSS ? Math.min(ABYSS, log) : -ABYSS;
            });
        }

        void refine(double from, double to, int halvings) {
            double middle = (from + to) / 2;
            double distance = (middle - typical) / (NEAR * spread);
            if (Math.abs(at(middle) - (at(from) + at(to)) / 2) > 4 * TOLERANCE * (1 + distance * distance)
                    && halvings > 0) {
                refine(from, middle, halvings - 1);
                refine(middle, to, halvings - 1);
            }
        }
    }

    private static int cell(double[] ends, double value) {
        int found = Arrays.binarySearch(ends, value);
        return Math.max(0, Math.min(ends.length - 2, found >= 0 ? found : -found - 2));
    }

    private double mass(int cell, double distance) {
        double slope = slopes[cell];
        return masses[cell] + densities[cell] * (slope == 0 ? distance : Math.expm1(slope * distance) / slope);
    }

    @Override
    public double mass(double age) {
        int cell = cell(knots, age);
        return mass(cell, age - knots[cell]);
    }

    @Override
    public double age(double mass) {
        int cell = cell(masses, mass);
        double slope = slopes[cell];
        double rest = (mass - masses[cell]) / densities[cell];
        return knots[cell] + (slope == 0 ? rest : Math.log1p(slope * rest) / slope);
    }

    @Override
    public double density(double age) {
        int cell = cell(knots, age);
        return densities[cell] * Math.exp(slopes[cell] * (age - knots[cell]));
    }

    @Override
    public double missedSlope(double age) {
        return missedSlopes[cell(knots, age)];
    }
}
