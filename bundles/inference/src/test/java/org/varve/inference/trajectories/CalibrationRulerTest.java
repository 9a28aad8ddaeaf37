package org.varve.inference.trajectories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.apache.commons.math3.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;

class CalibrationRulerTest {
    /** The expected masses are Commons Math's. */
    @Test
    void massesFollowTheCalibration() {
        NormalDistribution normal = new NormalDistribution(50, 4);
        Ruler ruler = new CalibrationRuler(normal::logDensity, 52, 3, 5000);
        for (double age = 40; age < 60; age += 0.7) {
            assertThat(ruler.mass(age) / ruler.mass(100)).isCloseTo(normal.cumulativeProbability(age), within(0.01));
        }
    }

    /** A trajectory's ratio needs these to be exact, however the ruler misses the calibration. */
    @Test
    void onBothSidesOfAHardBoundTheAgeInvertsTheMassAndTheDensityIsItsSlope() {
        Ruler ruler = new CalibrationRuler(age -> age < 10 ? Double.NEGATIVE_INFINITY : -age / 2, 11, 1, 1000);
        for (double age = 0.31; age < 30; age += 0.37) {
            assertThat(ruler.age(ruler.mass(age))).isCloseTo(age, within(1e-9));
            assertThat((ruler.mass(age + 1e-5) - ruler.mass(age - 1e-5)) / 2e-5)
                    .isCloseTo(ruler.density(age), withinPercentage(1e-3));
        }
    }
}
