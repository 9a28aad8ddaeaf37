package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Target;
import org.varve.inference.BalancedStudy;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.LocalJob;

/**
 * A vague calibration beside a crowd of ages that sequences hold, under the conditional prior with a uniform kernel. Its two taxa have no
 * data, so the sequences say nothing of its age t. With m of the n other ages below t and the root at T, Yang and Rannala's density of t is then
 * in proportion to m! (n − m)! / (t^m (T − t)^(n − m)), which has a peak at each side of the crowd.
 */
class CrowdedAgeTest {
    private static final double YOUNGEST = 0.01;
    private static final double OLDEST = 0.9;
    private static final double VALLEY = 0.5;
    private static final int CELLS = 2000;

    /** The probability that t is below the valley, given the other ages. */
    private static double chanceOfYounger(double[] others, double root) {
        double[] logs = IntStream.range(0, CELLS)
                .mapToDouble(cell -> {
                    double age = age(cell);
                    long below =
                            Arrays.stream(others).filter(other -> other < age).count();
                    long above = others.length - below;
                    return Gamma.logGamma(below + 1.0)
                            + Gamma.logGamma(above + 1.0)
                            - below * Math.log(age)
                            - above * Math.log(root - age);
                })
                .toArray();
        double[] masses = new double[2];
        IntStream.range(0, CELLS).forEach(cell -> masses[age(cell) < VALLEY ? 0 : 1] += Math.exp(logs[cell] - logs[0]));
        return masses[0] / (masses[0] + masses[1]);
    }

    private static double age(int cell) {
        return YOUNGEST + (OLDEST - YOUNGEST) * (cell + 0.5) / CELLS;
    }

    @Test
    void aChainVisitsThePeaksOnBothSidesOfACrowdByTheirWeights(@TempDir Path folder) throws IOException {
        LocalJob job = BalancedStudy.in(folder, 6, 1, 2000, 0.3);
        String crowd = Files.readString(folder.resolve("0.fasta"));
        String missing = "?".repeat(2000);
        Model model = job.with("0.fasta", crowd + ">x\n%s\n>y\n%s\n".formatted(missing, missing))
                .with(
                        "t.nwk",
                        Files.readString(folder.resolve("t.nwk"))
                                .replace(";", ",(x,y));")
                                .replaceFirst("^", "("))
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(0.99, 1.01)\npair\tx y\tuniform(%s, %s)\n"
                                .formatted(YOUNGEST, OLDEST))
                .with("a.toml", """
                        alignment = "0.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        [model]
                        substitution = "JC"
                        clock = "strict"
                        tree_prior = "conditional(1, 1, 0)"
                        [priors]
                        clock_rate = 0.65
                        """)
                .analysis("a.toml", SequenceData.Use.APPROXIMATE)
                .model();
        int pair = model.chronology().node(model.calibrations().get(1));
        int root = model.topology().root();
        double[] found = new double[2000];
        double[] expected = new double[found.length];
        try (Chain chain = new PosteriorSampler()
                .prepare(model, new VectorBackend(), 1, progress -> {})
                .open(Target.posterior(0), 0, null)) {
            chain.advance(100, true);
            for (int i = 0; i < found.length; i++) {
                chain.advance(1, false);
                double[] ages = chain.draw().ages();
                found[i] = ages[pair] < VALLEY ? 1 : 0;
                expected[i] = chanceOfYounger(
                        IntStream.range(model.tips(), root)
                                .filter(node -> node != pair)
                                .mapToDouble(node -> ages[node])
                                .toArray(),
                        ages[root]);
            }
        }
        MonteCarlo visits = MonteCarlo.of(found);
        assertThat(visits.mean()).isBetween(0.1, 0.9);
        assertThat(visits.ess())
                .as("crossings, of which the shortest run must have many")
                .isGreaterThan(found.length / 10.0);
        assertThat(visits.mean()).isCloseTo(MonteCarlo.of(expected).mean(), within(4 * visits.standardError()));
    }
}
