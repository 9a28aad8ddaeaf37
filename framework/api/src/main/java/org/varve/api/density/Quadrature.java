package org.varve.api.density;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * Integrates a density by Gauss-Legendre panels that widen geometrically from each landmark, so that it needs no
 * knowledge of the density's scale.
 */
public final class Quadrature {
    private static final int ORDER = 12;
    private static final double GROWTH = 1.5;
    private static final double NEAREST = 1e-14;
    private static final double FARTHEST = 1e14;
    private static final double[] NODES = new double[ORDER];
    private static final double[] WEIGHTS = new double[ORDER];

    static {
        // Newton's method on the Legendre polynomial, from the usual cosine guesses.
        for (int i = 0; i < ORDER; i++) {
            double x = Math.cos(Math.PI * (i + 0.75) / (ORDER + 0.5));
            double slope = 0;
            for (int step = 0; step < 8; step++) {
                double previous = 1;
                double value = x;
                for (int k = 2; k <= ORDER; k++) {
                    double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
                    previous = value;
                    value = next;
                }
                slope = ORDER * (x * value - previous) / (x * x - 1);
                x -= value / slope;
            }
            NODES[i] = x;
            WEIGHTS[i] = 2 / ((1 - x * x) * slope * slope);
        }
    }

    private final Density density;
    private final double[] cuts;
    private final double[] massBelow;

    public Quadrature(Density density) {
        this.density = density;
        cuts = cuts(density);
        massBelow = new double[cuts.length];
        for (int i = 1; i < cuts.length; i++) {
            massBelow[i] = massBelow[i - 1] + integral(cuts[i - 1], cuts[i], x -> 1);
        }
    }

    private static double[] cuts(Density density) {
        Range support = density.support();
        double[] marks = DoubleStream.concat(
                        DoubleStream.of(support.min(), support.max()),
                        density.landmarks().stream().mapToDouble(Double::doubleValue))
                .filter(x -> Double.isFinite(x) && x >= support.min() && x <= support.max())
                .sorted()
                .distinct()
                .toArray();
        if (marks.length == 0) {
            throw new IllegalArgumentException("a density without hard bounds must name a landmark");
        }
        DoubleStream.Builder cuts = DoubleStream.builder();
        for (int i = 0; i < marks.length; i++) {
            double mark = marks[i];
            double below = i > 0 ? (mark - marks[i - 1]) / 2 : mark - support.min();
            double above = i + 1 < marks.length ? (marks[i + 1] - mark) / 2 : support.max() - mark;
            double nearest = NEAREST * (mark == 0 ? NEAREST : Math.abs(mark));
            cuts.add(mark);
            for (double offset = nearest; offset < FARTHEST * Math.max(1, Math.abs(mark)); offset *= GROWTH) {
                cuts.add(mark - Math.min(offset, below)).add(mark + Math.min(offset, above));
            }
        }
        return cuts.build().sorted().distinct().toArray();
    }

    private double integral(double from, double to, DoubleUnaryOperator factor) {
        double half = (to - from) / 2;
        double sum = 0;
        for (int i = 0; i < ORDER; i++) {
            double x = from + half * (1 + NODES[i]);
            if (x > from) {
                sum += WEIGHTS[i] * factor.applyAsDouble(x) * Math.exp(density.logDensity(x));
            }
        }
        return half * sum;
    }

    /** The whole integral, which is 1 for a normalised density. */
    public double mass() {
        return massBelow[massBelow.length - 1];
    }

    public double cdf(double x) {
        int found = Arrays.binarySearch(cuts, x);
        int panel = found >= 0 ? found : -found - 2;
        if (panel < 0) {
            return 0;
        }
        return panel == cuts.length - 1 ? 1 : (massBelow[panel] + integral(cuts[panel], x, y -> 1)) / mass();
    }

    public double quantile(double probability) {
        if (probability <= 0 || probability >= 1) {
            return probability <= 0
                    ? density.support().min()
                    : density.support().max();
        }
        int panel = 1;
        while (panel < cuts.length - 1 && massBelow[panel] < probability * mass()) {
            panel++;
        }
        double low = cuts[panel - 1];
        double high = cuts[panel];
        // Newton's method, with bisection wherever it would leave the bracket.
        double x = (low + high) / 2;
        for (int step = 0; step < 60; step++) {
            double excess = cdf(x) - probability;
            if (Math.abs(excess) < 1e-13 * Math.min(probability, 1e3 * (1 - probability))) {
                break;
            }
            low = excess < 0 ? x : low;
            high = excess < 0 ? high : x;
            x -= excess * mass() / Math.exp(density.logDensity(x));
            x = x > low && x < high ? x : (low + high) / 2;
        }
        return x;
    }

    public double mean() {
        return expectation(x -> x);
    }

    /** The mean of a function, or NaN when the farthest panels still add to it. */
    public double expectation(DoubleUnaryOperator function) {
        double sum = 0;
        double size = 0;
        double[] terms = new double[cuts.length - 1];
        for (int i = 0; i < terms.length; i++) {
            terms[i] = integral(cuts[i], cuts[i + 1], function);
            sum += terms[i];
            size += Math.abs(terms[i]);
        }
        Range support = density.support();
        double unfinished = (Double.isFinite(support.min()) ? 0 : Math.abs(terms[0]))
                + (Double.isFinite(support.max()) ? 0 : Math.abs(terms[terms.length - 1]));
        return unfinished > 1e-6 * size ? Double.NaN : sum / mass();
    }
}
