package org.varve.crossvalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.density.Range;

class StatisticsTest {
    private static final List<Range> BOUNDS = List.of(new Range(10, 30), new Range(20, 50), new Range(40, 60));
    private static final double[][] ESTIMATES = {{99, 25, 50}, {8, 99, 45}, {35, 30, 99}};

    @Test
    void theWorkedExampleAgainstMinima() {
        CrossValidator.Consistency result = new NearCrossValidator().evaluate(ESTIMATES, BOUNDS, false);
        assertThat(result.meanDeviations()).containsExactly(7.5, 1.5, 17.5);
        assertThat(result.sumsOfSquares()).containsExactly(125, 29, 725);
        assertThat(result.s()).isEqualTo(146.5);
        CrossValidator.Removal removal = result.removals().get(0);
        assertThat(result.removals()).hasSize(1);
        assertThat(removal.removed()).isEqualTo(2);
        assertThat(removal.s()).isEqualTo(14.5);
    }

    @Test
    void theWorkedExampleAgainstBothBounds() {
        CrossValidator.Consistency result = new NearCrossValidator().evaluate(ESTIMATES, BOUNDS, true);
        assertThat(result.sumsOfSquares()).containsExactly(0, 4, 25);
        assertThat(result.meanDeviations()).containsExactly(0, -1, 2.5);
        assertThat(result.s()).isCloseTo(4.833, within(1e-3));
    }

    /** Warnock et al. 2015, Table 1. */
    @Test
    void marshallsBound() {
        assertThat(ScalingFactors.upperBound(18, 0.95, 15)).isCloseTo(22.0, within(0.05));
        assertThat(ScalingFactors.upperBound(71, 0.95, 15)).isCloseTo(86.7, within(0.05));
    }

    @Test
    void onlyAFactorFarAboveTheRestIsTooOld() {
        // From R: ks.test(c(.1, .2, .25, .7, .8), "punif", alternative = "greater").
        assertThat(ScalingFactors.crowding(new double[] {0.1, 0.2, 0.25, 0.7, 0.8}))
                .isCloseTo(0.2367025, within(1e-6));
        double[] depths = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1};
        assertThat(ScalingFactors.of(new double[] {2, 8, 15, 28, 40, 60, 90}, depths))
                .extracting(ScalingFactors::tooOld, ScalingFactors::chosen)
                .containsExactly(List.of(), 5);
        assertThat(ScalingFactors.of(new double[] {2, 80, 15, 28, 40, 60, 90}, depths))
                .extracting(ScalingFactors::tooOld, ScalingFactors::chosen)
                .containsExactly(List.of(1), 5);
    }
}
