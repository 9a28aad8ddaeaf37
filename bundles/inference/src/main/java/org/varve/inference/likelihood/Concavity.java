package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.NonPositiveDefiniteMatrixException;

/** Gives an expansion a peak within reach, since a chain would run away up one that keeps rising. */
final class Concavity {
    private static final double LEAST_CURVATURE = 1e-4;
    private static final double FIRST_LOADING = 0.003;
    private static final double FIRST_RIDGE = 0.1;

    /** How far the peak may be from the centre, in an axis's natural units. */
    private static final double FARTHEST = 3;

    private Concavity() {}

    static void enforce(Axes axes, double[] centre, double[] slope, double[][] precision) {
        int edges = axes.edges.count();
        penaliseMeanRate(axes, centre, precision);
        double[] diagonal = new double[centre.length];
        Arrays.setAll(
                diagonal,
                i -> Math.max(
                        precision[i][i],
                        Math.max(LEAST_CURVATURE, Math.abs(slope[i]) / (FARTHEST * (i < edges ? centre[i] : 1)))));
        // Edges are stiffened in proportion. Parameters get one ridge, which only the poorly known ones feel.
        double loading = 0;
        double ridge = 0;
        while (true) {
            for (int i = 0; i < diagonal.length; i++) {
                precision[i][i] = i < edges ? diagonal[i] * (1 + loading) : diagonal[i] + ridge;
            }
            int faulty = diagonal.length == 0 ? -1 : faultyAxis(edges, slope, precision);
            if (faulty < 0) {
                return;
            }
            loading = faulty < edges ? Math.max(FIRST_LOADING, 2 * loading) : loading;
            ridge = faulty < edges ? ridge : Math.max(FIRST_RIDGE, 2 * ridge);
        }
    }

    /**
     * Raising every relative rate is the same as lengthening every edge, which leaves one direction without curvature.
     * The rates keep their mean, so a penalty on a change of that mean costs a chain almost nothing.
     */
    private static void penaliseMeanRate(Axes axes, double[] centre, double[][] precision) {
        int first = axes.firstRate();
        double stiffness = IntStream.range(first, centre.length)
                .mapToDouble(i -> Math.abs(precision[i][i]))
                .sum();
        double[] shares = IntStream.range(first, centre.length)
                .mapToDouble(i -> axes.relativeRates.siteShares[i - first] * Math.exp(centre[i]))
                .toArray();
        for (int i = 0; i < shares.length; i++) {
            for (int j = 0; j < shares.length; j++) {
                precision[first + i][first + j] += stiffness * (shares[i] * shares[j]);
            }
        }
    }

    /** An axis on which the expansion is not concave, or a parameter whose peak is too far away; or -1. */
    private static int faultyAxis(int edges, double[] slope, double[][] precision) {
        int count = slope.length;
        double[] scales = IntStream.range(0, count)
                .mapToDouble(i -> 1 / Math.sqrt(precision[i][i]))
                .toArray();
        double[][] scaled = new double[count][count];
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                scaled[i][j] = precision[i][j] * (scales[i] * scales[j]);
            }
        }
        try {
            double[] peak = new CholeskyDecomposition(new Array2DRowRealMatrix(scaled, false), 1e-9, 1e-4)
                    .getSolver()
                    .solve(new ArrayRealVector(
                            IntStream.range(0, count)
                                    .mapToDouble(i -> slope[i] * scales[i])
                                    .toArray(),
                            false))
                    .toArray();
            return IntStream.range(edges, count)
                    .filter(i -> Math.abs(peak[i] * scales[i]) > FARTHEST)
                    .findFirst()
                    .orElse(-1);
        } catch (NonPositiveDefiniteMatrixException e) {
            return e.getRow();
        }
    }
}
