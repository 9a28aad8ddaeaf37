package org.varve.priors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.varve.api.density.Density;

class GridDensityTest {
    @Test
    void aTriangleHasItsClosedForms() {
        Density triangle = new GridDensity(new double[] {0, 1, 3}, new double[] {0, 5, 0});
        assertThat(triangle.mean()).isCloseTo(4 / 3.0, within(1e-12));
        assertThat(triangle.sd()).isCloseTo(Math.sqrt(7 / 18.0), within(1e-12));
        assertThat(triangle.cdf(2)).isCloseTo(5 / 6.0, within(1e-12));
        assertThat(triangle.quantile(0.5)).isCloseTo(3 - Math.sqrt(3), within(1e-12));
        assertThat(triangle.logDensity(1)).isCloseTo(Math.log(2 / 3.0), within(1e-12));
    }

    @Test
    void aHistogramKeepsItsDrawsMoments() {
        Density exponential = GridDensity.ofDraws(IntStream.range(0, 20_000)
                .mapToDouble(i -> -Math.log(1 - (i + 0.5) / 20_000))
                .toArray());
        assertThat(exponential.mean()).isCloseTo(1, within(1e-3));
        assertThat(exponential.sd()).isCloseTo(1, within(3e-3));
    }
}
