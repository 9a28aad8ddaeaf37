package org.varve.fossilized;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.TreePrior.Epoch;

class LivingConditionTest {
    private static double rootTerm(List<Epoch> epochs, double origin, double root, boolean givenLiving) {
        return new FossilizedDensity(new FossilizedDensity.Conditions(epochs, 0.8, false, 3, origin, givenLiving), 1)
                .rootTerm(root);
    }

    /**
     * With λ = 0.3, μ = 0.2, ψ = 0.1 and ρ = 0.8, the differential equations give p₀(5) = 0.3886537. Kendall's formula gives the
     * probability of a living sample. An origin starts one lineage, and a root two. A shift to the same rates changes nothing.
     */
    @ParameterizedTest
    @CsvSource({"5, 4, 1, 2", "NaN, 5, 2, 2", "5, 4, 1, 9"})
    void aLivingSampleTakesThePlaceOfAny(double origin, double root, int lineages, double shift) {
        List<Epoch> epochs =
                List.of(new Epoch(0, shift, 0.3, 0.2, 0.1), new Epoch(shift, Double.POSITIVE_INFINITY, 0.3, 0.2, 0.1));
        double living = 0.8 * 0.1 / (0.8 * 0.3 + (0.3 * 0.2 - 0.2) * Math.exp(-0.5));
        assertThat(rootTerm(epochs, origin, root, true) - rootTerm(epochs, origin, root, false))
                .isCloseTo(lineages * Math.log((1 - 0.3886537) / living), within(1e-6));
    }
}
