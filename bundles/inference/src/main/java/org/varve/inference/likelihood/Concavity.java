package org.varve.inference.likelihood;

import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.NonPositiveDefiniteMatrixException;

/** Gives an expansion a peak, since a chain would run away up one that rises without end. */
final class Concavity {
    private static final double LEAST_CURVATURE = 1e-4;
    private static final double FIRST_LOADING = 0.003;

    private Concavity() {}

    static void enforce(Axes axes, double[] centre, double[] slope, double[][] precision) {
        int count = centre.length;
        double[] diagonal = new double[count];
        for (int i = 0; i < count; i++) {
            // Along each axis alone, the peak is within a few of that axis's natural units.
            double unit = i < axes.edges.count() ? centre[i] : 1;
            diagonal[i] = Math.max(precision[i][i], Math.max(LEAST_CURVATURE, Math.abs(slope[i]) / (3 * unit)));
        }
        for (double loading = 0; ; loading = Math.max(FIRST_LOADING, 2 * loading)) {
            for (int i = 0; i < count; i++) {
                precision[i][i] = diagonal[i] * (1 + loading);
            }
            if (count == 0 || isDefinite(axes, centre, precision)) {
                return;
            }
        }
    }

    private static boolean isDefinite(Axes axes, double[] centre, double[][] precision) {
        int count = centre.length;
        // Relative rates keep their mean, so a rise along that mean does not count.
        double[] barred = new double[count];
        double stiffness = 0;
        for (int i = axes.firstRate(); i < count; i++) {
            barred[i] = axes.relativeRates.siteShares[i - axes.firstRate()] * Math.exp(centre[i]);
            stiffness += 10 * precision[i][i];
        }
        double[][] scaled = new double[count][count];
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                scaled[i][j] = (precision[i][j] + stiffness * (barred[i] * barred[j]))
                        / Math.sqrt(precision[i][i] * precision[j][j]);
            }
        }
        try {
            return new CholeskyDecomposition(new Array2DRowRealMatrix(scaled, false), 1e-9, 1e-6)
                    .getSolver()
                    .isNonSingular();
        } catch (NonPositiveDefiniteMatrixException e) {
            return false;
        }
    }
}
