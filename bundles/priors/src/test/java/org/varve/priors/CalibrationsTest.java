package org.varve.priors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.command.Arguments;
import org.varve.api.model.Calibration;
import org.varve.api.model.SequenceData;
import org.varve.statistics.SkewT;
import org.varve.testkit.LocalJob;

class CalibrationsTest {
    private final RandomGenerator random = new SplittableRandom(1);

    @TempDir
    Path folder;

    /** By Azzalini's construction: a skew normal over the root of a chi-square over its degrees. */
    private double skewT(double shape, int df) {
        double normal = (shape * Math.abs(random.nextGaussian()) + random.nextGaussian()) / Math.hypot(1, shape);
        double squares = DoubleStream.generate(random::nextGaussian)
                .limit(df)
                .map(z -> z * z)
                .sum();
        return normal / Math.sqrt(squares / df);
    }

    @ParameterizedTest
    @CsvSource({"0, 50", "3, 6", "-2, 12", "20, 30", "-8, 4"})
    void theFitRecoversTheDensityOfItsDraws(double shape, int df) {
        SkewTFit fit = SkewTFit.of(DoubleStream.generate(() -> 100 + 5 * skewT(shape, df))
                .limit(20_000)
                .toArray());
        SkewT truth = new SkewT(100, 5, shape, df);
        assertThat(fit.distance()).isLessThan(0.01);
        for (double share : new double[] {0.025, 0.25, 0.5, 0.75, 0.975}) {
            assertThat(fit.density().cdf(truth.quantile(share)))
                    .isCloseTo(share, within(4 * Math.sqrt(share * (1 - share) / 20_000)));
        }
    }

    /** A run's files, in which (A,B) is normal about 10, (C,D) has two peaks, and the root is normal about 50. */
    private LocalJob run(String status) {
        StringBuilder trees = new StringBuilder();
        double total = 0;
        for (int draw = 0; draw < 1000; draw++) {
            double ab = 10 + random.nextGaussian();
            double cd = (random.nextBoolean() ? 15 : 30) + random.nextGaussian();
            double root = 50 + 2 * random.nextGaussian();
            total += root;
            trees.append("((A:%1$s,B:%1$s):%2$s,(C:%3$s,D:%3$s):%4$s);%n".formatted(ab, root - ab, cd, root - cd));
        }
        return LocalJob.discovering(folder)
                .with("r/run.json", """
                        {"format_version": 2, "command": "date", "status": "%s", "directory": ".", "arguments": {},
                         "inputs": [], "globs": {}}""".formatted(status))
                .with("r/summary.tree", "((A,B),(C,D));")
                .with("r/chain-1.trees", trees.toString())
                .with(
                        "r/ages.tsv",
                        "clade\ttaxa\tprobability\tmean\tess\nroot\tA,B,C,D\t1\t" + total / 1000
                                + "\t1000\nab; x\tA,B\t1\t10\t1000\nC+D\tC,D\t1\t22\t1000\n")
                .with("a.toml", "tree = 't.nwk'\ncalibrations = 'c.tsv'\n");
    }

    private static List<Calibration> readBack(LocalJob job, Map<String, List<String>> words) {
        return job.with(
                        "c.tsv",
                        new CalibrationsCommand().run(new Arguments(words), job).text())
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model()
                .calibrations();
    }

    @Test
    void theTableIsReadBackOnATreeWithMoreTaxa() {
        LocalJob job = run("converged").with("t.nwk", "(((A,E),B),(C,D));");
        List<Calibration> read = readBack(job, Map.of("RUN", List.of("r")));
        assertThat(read).extracting(Calibration::clade).containsExactly("A+C", "ab", "C+D");
        assertThat(read.get(1).density().mean()).isCloseTo(10, within(0.13));
        assertThat(read.get(1).density().sd()).isCloseTo(1, within(0.1));
        assertThat(job.notices()).anyMatch(notice -> notice.matches("No skew t fits .*bounds: C\\+D\\..*"));
    }

    @Test
    void aGivenTreeKeepsTheNodesThatItShares() {
        LocalJob job = run("converged").with("t.nwk", "(((A,B),(D,E)),F);");
        assertThat(readBack(job, Map.of("RUN", List.of("r"), "tree", List.of("t.nwk"))))
                .extracting(Calibration::clade)
                .containsExactly("A+D", "ab");
        job.with("t.nwk", "(((A,C),B),D);");
        assertThat(readBack(job, Map.of("RUN", List.of("r"), "tree", List.of("t.nwk"))))
                .extracting(Calibration::clade)
                .containsExactly("root");
    }

    @Test
    void aRunThatHasNotConvergedIsRefused() {
        assertThatThrownBy(() -> readBack(run("not converged"), Map.of("RUN", List.of("r"))))
                .hasMessageContaining("has not converged");
    }
}
