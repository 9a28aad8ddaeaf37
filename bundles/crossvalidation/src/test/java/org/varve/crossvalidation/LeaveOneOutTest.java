package org.varve.crossvalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.varve.api.density.Range;
import org.varve.text.Json;

class LeaveOneOutTest {
    private static final double[] AGES =
            IntStream.rangeClosed(1, 100).asDoubleStream().toArray();

    private static LeaveOneOut.Row row(String clade, double minimum, double maximum) {
        return LeaveOneOut.Row.of(clade, new Range(minimum, maximum), AGES, "");
    }

    @Test
    void theProbabilitiesAreTheSharesBeyondEachBound() {
        assertThat(Json.of(row("a", 20.5, 90.5)))
                .containsEntry("p_younger_than_minimum", 0.2)
                .containsEntry("p_older_than_maximum", 0.1)
                .containsEntry("suspect", false);
    }

    @Test
    void theVerdictNamesEachSuspectAndItsSide() {
        assertThat(LeaveOneOut.verdict(List.of(
                        row("old", 90.5, Double.POSITIVE_INFINITY), row("fine", 89.5, 200), row("tight", 0, 0.5))))
                .contains(
                        "old (younger than its minimum, with the probability 0.90)",
                        "tight (older than its maximum, with the probability 1.00)")
                .doesNotContain("fine");
    }

    /** As when the only maximum is left out: an exponential tail from 100, of which 5% is under 110. */
    @Test
    void anAgeThatIsOnlyVagueAccusesNoMaximum() {
        double[] ages =
                Arrays.stream(AGES).map(i -> 100 - 200 * Math.log(i / 100)).toArray();
        LeaveOneOut.Row root = LeaveOneOut.Row.of("root", new Range(90, 110), ages, "");
        assertThat(root.older()).isEqualTo(0.95);
        assertThat(root.suspect()).isFalse();
    }

    /** Of four draws, two break the first alone, one breaks both and one neither: the second's share is 0.05²/(2 × 0.05 + 0.05²). */
    @Test
    void blameGoesToTheFewestCalibrationsThatExplainTheDraws() {
        assertThat(Blame.of(
                        List.of(new Range(10, 99), new Range(0, 20)),
                        List.of(new double[] {5, 6, 9, 10}, new double[] {12, 14, 21, 19})))
                .containsExactly(new double[] {1, 1.0 / 41}, within(1e-12));
    }
}
