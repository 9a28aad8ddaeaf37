package org.varve.inference.trajectories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.apache.commons.math3.linear.MatrixUtils;
import org.junit.jupiter.api.Test;

class MetricTest {
    /** The inverse of [[4, 2], [2, 5]] takes (6, 11) to (1/2, 2). A score has the mass 1. */
    @Test
    void aForceAndThenAVelocityDivideByTheMasses() {
        Metric metric = Metric.of(new double[][] {{4, 2}, {2, 5}}).orElseThrow();
        double[] vector = {6, 11, 7};
        metric.toForce(vector);
        metric.toVelocity(vector);
        assertThat(vector).containsExactly(new double[] {0.5, 2, 7}, within(1e-14));
    }

    @Test
    void aFlatDirectionIsMendedAndAValleyIsRefused() {
        double[] vector = {1, -1};
        Metric.of(new double[][] {{1, 1}, {1, 1}}).orElseThrow().toForce(vector);
        assertThat(vector[1]).isBetween(-10.0, -1.0);
        assertThat(Metric.of(MatrixUtils.createRealIdentityMatrix(6)
                        .scalarMultiply(-1)
                        .getData()))
                .isEmpty();
        assertThat(Metric.of(new double[][] {{Double.NaN}})).isEmpty();
    }
}
