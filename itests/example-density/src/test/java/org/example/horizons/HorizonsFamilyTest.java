package org.example.horizons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.varve.api.density.Density;
import org.varve.testkit.DensityContract;

class HorizonsFamilyTest extends DensityContract {
    @Override
    protected List<Density> examples() {
        return List.of(make(new HorizonsFamily(), 60, 12), make(new HorizonsFamily(), 100, 5, 66));
    }

    /** The classical bound lies (1 - C)^(-1/(H - 1)) - 1 ranges beyond the oldest horizon. */
    @Test
    void theQuantilesAreTheClassicalConfidenceBounds() {
        assertThat(examples().get(1).quantile(0.95)).isCloseTo(100 + 34 * (Math.pow(0.05, -0.25) - 1), within(1e-6));
    }
}
