package org.varve.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.api.Test;

class LogGammaTest {
    /** At x = 0 the density is a ln a - a - ln Γ(a), here with Commons Math's Γ. */
    @Test
    void theDensityAtItsModeIsExactOnEveryPiece() {
        for (double shape = 1e-9; shape < 20; shape += Math.min(shape, 0.003)) {
            assertThat(LogGamma.logDensity(shape, 0))
                    .isCloseTo(shape * (Math.log(shape) - 1) - Gamma.logGamma(shape), within(1e-13));
        }
    }
}
