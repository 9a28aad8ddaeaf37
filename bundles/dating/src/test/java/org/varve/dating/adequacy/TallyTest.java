package org.varve.dating.adequacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;
import org.varve.testkit.RandomProblems;

class TallyTest {
    @Test
    void theStatisticsAreThoseWorkedOutOnPaper() {
        Tally tally = new Tally(new Topology(RandomProblems.taxa(4), new int[] {0, 2, 4}, new int[] {1, 3, 5}), 4);
        byte[] all = {0, 0, 0, 0};
        // Two states in two steps; and a site that is constant once the real gap hides its last taxon.
        tally.add(new byte[] {0, 1, 0, 1}, all);
        tally.add(new byte[] {2, 2, 2, 3}, new byte[] {0, 0, 0, Tally.UNKNOWN});
        tally.endPartition();
        assertThat(tally.of(Statistic.DIVERSITY)).isEqualTo(1.5);
        assertThat(tally.of(Statistic.SATURATION)).isEqualTo(0.5);
        // Each taxon has surpluses of ±1/2, over two residues or one, in seven cells.
        assertThat(tally.of(Statistic.COMPOSITION)).isCloseTo(Math.sqrt((3 * 0.25 + 0.5) / 7), within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({
        "PROTEIN, LG+F+G4{0.8}, true, LG+C20+G4",
        "PROTEIN, LG4X, true, LG+C20+G4",
        "PROTEIN, Q.pfam+C20+R4, true, Q.pfam+C60+R4",
        "PROTEIN, LG+C60+G4+PMSF, true, LG+C60+G4",
        "PROTEIN, LG+C60+G4, true, LG+C60+R4",
        "PROTEIN, WAG, false, WAG+G4",
        "DNA, HKY{5}+I, true, GTR+I+G4",
        "DNA, GTR+R4, false, GTR+R6"
    })
    void theNextModelIsRicher(Alphabet alphabet, String notation, boolean narrower, String next) {
        assertThat(new Advice(alphabet, notation, "").next(narrower)).isEqualTo(next);
    }
}
