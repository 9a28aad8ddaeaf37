package org.varve.inference.likelihood;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits a {@link Skew} to the slopes that an expansion misses at some points, by ridge regression. Each point gives an equation for each edge,
 * and an edge has about eight coefficients, so a few dozen points serve a tree of any size.
 */
final class SkewFit {
    /** The pull of each coefficient toward 0 is that of so many points. */
    private static final double RIDGE = 3;

    private static final int SWEEPS = 12;

    private final Skew skew;
    private final int count;

    /** By edge and point: its score, and the weight of its equation. */
    private final double[][] scores;

    private final double[][] weights;

    /** By edge and point, the slope that is still missed, times that weight. */
    private final double[][] residuals;

    /** A term's derivatives by its two edges, by point. */
    private final double[] byFirst;

    private final double[] bySecond;

    private SkewFit(Skew skew, List<double[]> points, List<double[]> missed) {
        this.skew = skew;
        count = points.size();
        int edges = skew.neighbours.length;
        scores = new double[edges][count];
        weights = new double[edges][count];
        residuals = new double[edges][count];
        byFirst = new double[count];
        bySecond = new double[count];
        for (int edge = 0; edge < edges; edge++) {
            double squares = Double.MIN_NORMAL;
            for (double[] slopes : missed) {
                squares += slopes[edge] * slopes[edge];
            }
            double weight = 1 / Math.sqrt(squares);
            for (int point = 0; point < count; point++) {
                scores[edge][point] = skew.score(edge, points.get(point)[edge]);
                weights[edge][point] = weight * skew.scoreSlope(edge, points.get(point)[edge]);
                residuals[edge][point] = weight * missed.get(point)[edge];
            }
        }
    }

    /** Fills in a skew that is 0. */
    static Skew of(Skew zero, List<double[]> points, List<double[]> missed) {
        SkewFit fit = new SkewFit(zero, points, missed);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            IntStream.range(0, zero.neighbours.length).forEach(fit::improve);
        }
        return zero;
    }

    private void improve(int edge) {
        double[] own = skew.coefficients[edge];
        for (int power = 1; power <= 3; power++) {
            own[power - 1] = best(own[power - 1], edge, power, edge, 0);
        }
        for (int k = 0; k < skew.neighbours[edge].length; k++) {
            int other = skew.neighbours[edge][k];
            int back = 0;
            while (skew.neighbours[other][back] != edge) {
                back++;
            }
            own[3 + 3 * k] = best(own[3 + 3 * k], edge, 1, other, 1);
            own[4 + 3 * k] = best(own[4 + 3 * k], edge, 2, other, 1);
            skew.coefficients[other][3 + 3 * back] = own[3 + 3 * k];
            skew.coefficients[other][5 + 3 * back] = own[4 + 3 * k];
        }
    }

    /** The best coefficient of u^a v^b, with b at most 1, while the others stay. The residuals follow it. */
    private double best(double coefficient, int first, int a, int second, int b) {
        double norm = Double.MIN_NORMAL;
        double pull = 0;
        for (int point = 0; point < count; point++) {
            double u = scores[first][point];
            double lower = a == 1 ? 1 : a == 2 ? u : u * u;
            byFirst[point] = weights[first][point] * a * lower * (b == 0 ? 1 : scores[second][point]);
            bySecond[point] = weights[second][point] * b * lower * u;
            norm += byFirst[point] * byFirst[point] + bySecond[point] * bySecond[point];
            pull += byFirst[point] * residuals[first][point] + bySecond[point] * residuals[second][point];
        }
        double best = (coefficient + pull / norm) / (1 + RIDGE / count);
        for (int point = 0; point < count; point++) {
            residuals[first][point] -= (best - coefficient) * byFirst[point];
            residuals[second][point] -= (best - coefficient) * bySecond[point];
        }
        return best;
    }
}
