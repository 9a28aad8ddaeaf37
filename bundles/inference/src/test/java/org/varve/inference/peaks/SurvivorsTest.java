package org.varve.inference.peaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.command.Arguments;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.inference.BalancedStudy;
import org.varve.inference.chain.Recipe;
import org.varve.inference.state.Position;
import org.varve.phylo.Topology;
import org.varve.runs.AnalysisOptions;

/** A record is written as its positions' topologies: A and B are ladders of eight taxa that share no inner split, and N is a neighbour of A. */
class SurvivorsTest {
    private static final Map<Character, int[]> LADDERS = Map.of(
            'A', new int[] {0, 1, 2, 3, 4, 5, 6, 7},
            'N', new int[] {0, 2, 1, 3, 4, 5, 6, 7},
            'B', new int[] {0, 4, 6, 2, 7, 3, 1, 5});

    private Recipe recipe;

    @BeforeEach
    void readModel(@TempDir Path folder) {
        Model model = AnalysisOptions.read(
                        new Arguments(Map.of()).with(AnalysisOptions.ANALYSIS, List.of("a.toml")),
                        AnalysisReader.Rooting.AS_WRITTEN,
                        BalancedStudy.in(folder, 3, 1, 50)
                                .with("a.toml", "alignment = '0.fasta'\nmodel.clock = 'none'"))
                .model();
        recipe = new Recipe(model, null);
    }

    private Position ladder(int[] tips) {
        int[] below = {tips[0], 8, 9, 10, 11, 12, 13};
        int[] rungs = Arrays.copyOfRange(tips, 1, 8);
        return Position.of(
                new Topology(recipe.model().taxa(), below, rungs),
                new double[15],
                new double[1][15],
                recipe.space().typicalCoordinates());
    }

    private Peak scout(String record) {
        return new Peak(
                recipe,
                record.chars()
                        .mapToObj(name -> ladder(LADDERS.get((char) name)))
                        .toList(),
                new double[2][record.length()]);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"AAAAAAAAAABB", "BAAAAAAAAAAA", "AAAAAABBBBBB", "AAAABBBBBBBB", "ABBBBBBBBBBB", "AABBAAAABAAA"})
    void aScoutThatCrossedDoesNotStandForBothPeaks(String crossing) {
        List<Peak> peaks = Survivors.distinct(List.of(scout(crossing), scout("B".repeat(12)), scout("A".repeat(12))));
        assertThat(peaks).hasSize(2);
        assertThat(peaks.get(0).cladesBeyond(peaks.get(1))).hasSize(5);
        assertThat(peaks.get(1).cladesBeyond(peaks.get(0))).hasSize(5);
    }

    @Test
    void aScoutThatCrossesFreelyDoes() {
        assertThat(Survivors.distinct(List.of(scout("AABABBAABABB"), scout("B".repeat(12)), scout("A".repeat(12)))))
                .hasSize(1);
    }

    @Test
    void aRecordKeepsWhatLiesOnItsOwnPeak() {
        Peak wandering = scout("AANNAAAANAAA");
        assertThat(Survivors.distinct(List.of(wandering, scout("B".repeat(12)), scout("A".repeat(12)))))
                .hasSize(2)
                .startsWith(wandering);
    }
}
