package org.varve.dating.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.varve.statistics.Mixing;
import org.varve.statistics.MonteCarlo;

class VerdictTest {
    private static final Verdict MET =
            Verdict.EMPTY.with("root", new Mixing(300, 1.001)).with("kappa", new Mixing(900, 1.01));

    @Test
    void figuresWithinTheRuleLeaveNothingUnmet() {
        assertThat(MET.unmet(200)).isEmpty();
    }

    @Test
    void onlyTheConditionThatFailsIsNamed() {
        assertThat(MET.unmet(400)).containsExactly("the ESS of root is 300, and must be 400");
        assertThat(MET.with("alpha", new Mixing(900, 1.0201)).unmet(200))
                .containsExactly("the R-hat of alpha is 1.021, and must be at most 1.02");
        assertThat(MET.withSplits(0.05).unmet(200)).singleElement().asString().contains("clade frequencies");
    }

    @Test
    void aPeakThatIsUnweighedOrRoughlyWeighedIsNoConvergence() {
        assertThat(MET.alsoUnweighed(List.of("root near 80")).unmet(200))
                .singleElement()
                .asString()
                .contains("root near 80", "weights are unknown");
        Verdict rough =
                MET.withPeaks(List.of(new Verdict.Weight("root near 80", new MonteCarlo(0.5, 0.04, 156))), List.of());
        assertThat(rough.unmet(200)).singleElement().asString().contains("an error of 0.040");
        // An error falls with the root of the draws.
        assertThat(rough.shortfall(200)).isCloseTo(4, within(1e-9));
    }
}
