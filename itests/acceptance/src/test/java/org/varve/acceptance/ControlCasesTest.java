package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.statistics.Sample;
import org.varve.testkit.Prerequisites;

/** What published MCMCTree studies have, and ages without fossils. */
class ControlCasesTest {
    /** So few sites, and one branch at 0, that each transform gives other ages. */
    private static final String WEAK_HESSIAN = """
            4
            ((A:0,C:0.3):0.4,D:0.7,B:1.5);
            0.4 0 0.3 0.7 1.5
            0 -6 0 0 0
            Hessian
            -20 -1 -1 0 0
            -1 -20 0 0 0
            -1 0 -20 0 0
            0 0 0 -8 0
            0 0 0 0 -2
            """;

    @TempDir
    Path folder;

    private static Path of(String file) {
        return Prerequisites.shared("cases/readers/" + file);
    }

    private Tsv ages(String run, Object... words) throws IOException {
        Varve.json("date", List.of(words), "--ess", 3000, "--seed", 1, "--out", folder.resolve(run));
        return Tsv.read(folder.resolve(run + "/ages.tsv"));
    }

    /** Within four of the run's standard errors, and the error of the expected value itself. */
    private static void assertMean(Map<String, String> node, double expected, double itsError) {
        assertThat(Tsv.number(node, "mean"))
                .isCloseTo(
                        expected, within(4 * Tsv.number(node, "sd") / Math.sqrt(Tsv.number(node, "ess")) + itsError));
    }

    /** MCMCTree 4.10.10 gives 0.69, and 4.9j 0.50. */
    @Test
    void withoutBdParasThePriorIsThatOfTheCurrentRelease() throws IOException {
        assertMean(ages("run", of("bdparas-omitted/m.ctl")).ancestor("A1", "B1"), 0.69, 0.005);
        assertThat(Varve.json("check", of("bdparas-omitted/m.ctl")).err()).contains("versions differ", "4.10");
    }

    /** Two ordered ages that are uniform below a root at 1 have the means 2/3 and 1/3. */
    @Test
    void tiesLeaveTheCalibrationsAloneUnderEitherFlag() throws IOException {
        Tsv ages = ages("run", of("ties-with-M/m.ctl"));
        assertMean(ages.ancestor("A1", "A3"), 2.0 / 3, 0.002);
        assertMean(ages.ancestor("B1", "B2"), 1.0 / 3, 0.002);
    }

    /** MCMCTree 4.9j's means. */
    @Test
    void aSortedHessianTreeGivesMcmcTreesAges() throws IOException {
        Tsv ages = ages("run", of("iqtree-sorted-tree/x.ctl"));
        assertMean(ages.ancestor("A", "D"), 0.645, 0.005);
        assertMean(ages.ancestor("A", "C"), 0.249, 0.005);
    }

    /** This and the next are the case readers/hessian-transforms-and-first-step. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void eachTransformGivesMcmcTreesAges(int transform) throws Exception {
        Prerequisites.program("mcmctree");
        Varve.write(folder, "in.BV", WEAK_HESSIAN);
        Varve.write(folder, "s.phy", "4 1\nA  A\nB  A\nC  A\nD  A\n");
        Varve.write(folder, "t.nwk", "4 1\n(((A,C),D),B)'B(0.99,1.01)';\n");
        Path control = Varve.write(
                folder,
                "m.ctl",
                "seed = 1\nseqfile = s.phy\ntreefile = t.nwk\nusedata = 2 in.BV " + transform
                        + "\nclock = 2\nsigma2_gamma = 1 10\nrgene_gamma = 2 1\nBDparas = 1 1 0.5 c\n"
                        + "print = 1\nburnin = 4000\nsampfreq = 5\nnsample = 20000\n");
        assertThat(Varve.execute(folder, "mcmctree", "m.ctl").status()).isZero();
        Tsv theirs = Tsv.read(folder.resolve("mcmc.txt"));
        Tsv ages = ages("run", control);
        Map.of("t_n6", "D", "t_n7", "C").forEach((column, taxon) -> {
            Sample age = new Sample(theirs.column(column));
            assertMean(ages.ancestor("A", taxon), age.mean(), 0.04 * age.sd());
        });
    }

    @Test
    void aFirstStepWithoutPriorsWritesHessiansThatTheSecondDates() throws IOException {
        Path fishes = Prerequisites.shared("data/fishes");
        Files.copy(fishes.resolve("alignment.phy"), folder.resolve("alignment.phy"));
        Files.copy(fishes.resolve("calibrated.trees"), folder.resolve("calibrated.trees"));
        String whole = Files.readString(fishes.resolve("mcmctree.ctl"));
        Path first = Varve.write(
                folder,
                "first.ctl",
                whole.replace("usedata = 1", "usedata = 3")
                        .lines()
                        .filter(line -> !line.matches(".*(_gamma|BDparas).*"))
                        .collect(Collectors.joining("\n")));
        assertThat(Varve.run("check", first).expect(0).out()).contains("first step");
        assertThat(Varve.refusal("evidence", first, "--out", folder.resolve("no")))
                .contains("needs", "first step");
        Varve.json("date", first, "--out", folder.resolve("first"));
        assertThat(folder.resolve("first").toFile().list()).containsExactly("out.BV");
        Path second = Varve.write(folder, "second.ctl", whole.replace("usedata = 1", "usedata = 2 first/out.BV 1"));
        Varve.json("date", second, "--ess", 1000, "--out", folder.resolve("second"));
        Tsv.read(folder.resolve("second/ages.tsv")).assertAgrees(Tsv.read(fishes.resolve("expected-mcmctree.tsv")));
    }

    /** Given ages of 0.6 and 1, a uniform kernel spreads each other node evenly below its parent. */
    @Test
    void aFixedAgeHoldsAndTheOthersAreConditionalOnIt() throws IOException {
        Varve.write(folder, "t.nwk", "(((A,B),C) @0.6,(D,E))'@1';");
        Tsv ages = ages("run", Varve.write(folder, "m.ctl", "treefile = t.nwk\nusedata = 0\nBDparas = 1 1 0 m\n"));
        assertThat(Tsv.number(ages.ancestor("A", "C"), "hpd_low")).isCloseTo(0.6, within(1e-5));
        assertThat(Tsv.number(ages.ancestor("A", "C"), "hpd_high")).isCloseTo(0.6, within(1e-5));
        assertMean(ages.ancestor("A", "B"), 0.3, 0);
        assertMean(ages.ancestor("D", "E"), 0.5, 0);
    }

    /** Ages scale with the inverse of the rate, and a narrow prior on it gives what its centre does. */
    @Test
    void aKnownRateDatesATreeWithoutFossils() throws IOException {
        Path analysis = of("known-rate/analysis.toml");
        Map<String, String> root = ages("known", analysis).ancestor("A", "D");
        double mean = Tsv.number(root, "mean");
        double error = 4 * Tsv.number(root, "sd") / Math.sqrt(Tsv.number(root, "ess"));
        assertMean(ages("half", analysis, "--set", "priors.clock_rate=0.001").ancestor("A", "D"), 2 * mean, 2 * error);
        assertMean(
                ages("prior", analysis, "--set", "priors.clock_rate=lognormal(low=0.00198, high=0.00202)")
                        .ancestor("A", "D"),
                mean,
                error);
        assertThat(Files.readString(folder.resolve("known/report.html")))
                .contains("Divergence times", "no calibrations");
    }
}
