package org.varve.dating.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Peaks;
import org.varve.testkit.LocalJob;

class StoppingRuleTest {
    private static final int DRAWS = 200;

    @TempDir
    Path folder;

    /** All is white noise but one column, which drifts. */
    @ParameterizedTest
    @CsvSource({"'', clock_sigma, true", "'', alpha, false", "tree = 't.nwk', alpha, true"})
    void warmUpWaitsForSubstitutionParametersOnlyOnAGivenTree(String tree, String drifting, boolean waits) {
        DrawLayout layout = new DrawLayout(
                LocalJob.discovering(folder)
                        .with("s.fasta", ">A\nAACC\n>B\nAACG\n>C\nCCAG\n>D\nCCAT\n")
                        .with("t.nwk", "((A,B),(C,D));")
                        .with("root.csv", "clade,min,max\nroot,1,2\n")
                        .with("a.toml", "alignment = 's.fasta'\ncalibrations = 'root.csv'\n" + tree)
                        .analysis("a.toml", SequenceData.Use.EXACT),
                (Peaks) Proxy.newProxyInstance(
                        Peaks.class.getClassLoader(), new Class<?>[] {Peaks.class}, (peaks, count, none) -> 0));
        SplittableRandom random = new SplittableRandom(1);
        List<List<double[]>> rows = Stream.generate(() -> IntStream.range(0, DRAWS)
                        .mapToObj(draw -> {
                            double[] row =
                                    random.doubles(layout.columns().size()).toArray();
                            row[layout.parameters.get(drifting)] += draw;
                            return row;
                        })
                        .toList())
                .limit(2)
                .toList();
        assertThat(StoppingRule.ofWarmUp(new Draws(layout, rows)).ess() < DRAWS / 10.0)
                .isEqualTo(waits);
    }
}
