package org.varve.inference.trajectories;

import java.util.Optional;

/** The masses of a chart's leading coordinates, as L Lᵀ: the curvature of the log density at its centre. Scores have the mass 1. */
final class Metric {
    private static final double NUDGE = 1e-5;

    /** Odds and logs have at least about this curvature on average, even where they have none at the centre. */
    private static final double LEAST_PIVOT = 0.2;

    /** A centre at which the density is convex along more directions than this is near no peak. */
    private static final int MOST_CONVEX = 4;

    /** Row by row, L up to the diagonal, and Lᵀ from there on. */
    private final double[][] factors;

    private Metric(double[][] factors) {
        this.factors = factors;
    }

    /** Empty if the density is far from concave there. */
    static Optional<Metric> at(Chart chart, double[] centre) {
        return of(curvatures(chart, centre));
    }

    private static double[][] curvatures(Chart chart, double[] centre) {
        int count = chart.leading;
        double[][] curvatures = new double[count][count];
        double[] here = new double[chart.size];
        double[] there = new double[chart.size];
        chart.blurWidely(true);
        chart.slopeAt(centre, here);
        for (int i = 0; i < count; i++) {
            double[] nudged = centre.clone();
            nudged[i] += NUDGE;
            chart.slopeAt(nudged, there);
            for (int j = 0; j < count; j++) {
                double half = (here[j] - there[j]) / NUDGE / 2;
                curvatures[i][j] += half;
                curvatures[j][i] += half;
            }
        }
        chart.blurWidely(false);
        for (int i = 0; i < count; i++) {
            curvatures[i][i] += chart.ballast(i, curvatures[i][i]);
        }
        return curvatures;
    }

    /** Cholesky's factors, in the matrix's place. A pivot that is too low is raised, so that one flat direction does not weigh down the others. */
    static Optional<Metric> of(double[][] matrix) {
        int convex = 0;
        for (int i = 0; i < matrix.length; i++) {
            double[] row = matrix[i];
            convex += row[i] < 0 ? 1 : 0;
            if (convex > MOST_CONVEX || !Double.isFinite(row[i])) {
                return Optional.empty();
            }
            row[i] = Math.sqrt(Math.max(LEAST_PIVOT, Math.abs(row[i])));
            for (int j = i + 1; j < row.length; j++) {
                row[j] /= row[i];
            }
            for (int j = i + 1; j < row.length; j++) {
                matrix[j][i] = row[j];
                subtract(matrix[j], row[j], row, j, row.length);
            }
        }
        return Optional.of(new Metric(matrix));
    }

    private static void subtract(double[] vector, double factor, double[] other, int from, int to) {
        for (int i = from; i < to; i++) {
            vector[i] -= factor * other[i];
        }
    }

    /** Turns a slope into a force on a momentum of the mass 1, by L⁻¹. */
    void toForce(double[] vector) {
        for (int i = 0; i < factors.length; i++) {
            vector[i] /= factors[i][i];
            subtract(vector, vector[i], factors[i], i + 1, factors.length);
        }
    }

    /** Turns such a momentum into a velocity, by L⁻ᵀ. */
    void toVelocity(double[] vector) {
        for (int i = factors.length - 1; i >= 0; i--) {
            vector[i] /= factors[i][i];
            subtract(vector, vector[i], factors[i], 0, i);
        }
    }
}
