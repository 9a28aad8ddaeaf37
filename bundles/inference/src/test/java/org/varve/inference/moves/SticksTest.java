package org.varve.inference.moves;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class SticksTest {
    /** The parts 0.5, 0.1, 0.15 and 0.25, between two other variables. */
    private static final double[] RATIOS = {7, Math.log(2), Math.log(0.4), Math.log(0.6), 9};

    @Test
    void eachPartIsSetAgainstAllLargerOnesAndComesBack() {
        Sticks sticks = Sticks.rising(1, 4, RATIOS);
        double[] variables = RATIOS.clone();
        sticks.toOdds(variables);
        assertThat(variables)
                .containsExactly(
                        new double[] {7, Math.log(0.1 / 0.9), Math.log(0.15 / 0.75), Math.log(0.25 / 0.5), 9},
                        within(1e-12));
        sticks.toRatios(variables);
        assertThat(variables).containsExactly(RATIOS, within(1e-12));
    }
}
