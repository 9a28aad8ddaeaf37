package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;
import org.varve.testkit.Prerequisites;

/**
 * Posteriors with several peaks, whose weights are known from quadrature or from symmetry. CI tries one seed of each;
 * -Dvarve.seeds=20 tries twenty.
 */
class PeaksTest {
    private static final int SEEDS = Integer.getInteger("varve.seeds", 1);

    /** Some thousands of probabilities are compared in a long run; a normal score passes this once in 150,000. */
    private static final double CRITICAL = 4.5;

    /** These leave the time scale T to the calibrations alone, under the measure dT/T. */
    private static final String SCALE_FREE = """
            model.tree_prior = 'yule'
            priors.diversification = 'lognormal(meanlog=-2.5, sdlog=40)'
            priors.clock_rate = 'lognormal(meanlog=-5, sdlog=40)'
            """;

    @TempDir
    Path folder;

    private int runs;

    private static Path given(String file) {
        return Prerequisites.shared("cases/sampling/" + file);
    }

    private void forEachSeed(String command, Path analysis, ThrowingConsumer<Path> check) throws Throwable {
        for (int seed = 1; seed <= SEEDS; seed++) {
            Path run = folder.resolve("run" + runs++);
            Varve.Outcome outcome = Varve.run(command, analysis, "--seed", seed, "--out", run, "--max-time", "10m");
            System.out.println(outcome.out()
                    .lines()
                    .filter(line -> line.startsWith("Converged"))
                    .findFirst()
                    .orElse(outcome.out()));
            Files.writeString(run.resolve("terminal.txt"), outcome.out());
            assertThat(outcome.status())
                    .as("seed %d: %s%s", seed, outcome.out(), outcome.err())
                    .isZero();
            check.accept(run);
        }
    }

    private static MonteCarlo mean(Path run, String clade, DoubleUnaryOperator function) throws IOException {
        double[][] chains = new double[2][];
        for (int chain = 0; chain < 2; chain++) {
            chains[chain] = Arrays.stream(Tsv.read(run.resolve("chain-" + (chain + 1) + ".log"))
                            .column("age(" + clade + ")"))
                    .map(function)
                    .toArray();
        }
        return MonteCarlo.of(chains);
    }

    /** {@code slack} is the error of the expected value itself. */
    private static void assertNear(MonteCarlo found, double expected, double slack) {
        System.out.printf("%.4f ± %.4f, expected %.4f%n", found.mean(), found.standardError(), expected);
        assertThat(found.mean()).isCloseTo(expected, within(CRITICAL * found.standardError() + slack));
    }

    private static void assertSays(Path run, String words) throws IOException {
        assertThat(Files.readString(run.resolve("terminal.txt"))).contains(words);
        assertThat(Files.readString(run.resolve("report.html"))).contains(words);
    }

    /** Two peaks have half of the weight each. A third, with the clade of F and H, has about the least weight that a run names. */
    private static void assertTwoHalves(Path run) throws IOException {
        List<Map<String, String>> peaks = Tsv.read(run.resolve("peaks.tsv")).rows().stream()
                .filter(row -> row.get("clade").equals("whole posterior"))
                .toList();
        assertThat(peaks)
                .filteredOn(row ->
                        Math.abs(Tsv.number(row, "probability") - 0.5) < CRITICAL * Tsv.number(row, "standard_error"))
                .hasSize(2);
        assertSays(run, "The posterior has " + peaks.size() + " peaks");
    }

    /** The given cases' figures are those of their EXPECT.txt, from importance sampling or from symmetry. */
    @Test
    void conflictingCalibrationsGiveTwoPeaks() throws Throwable {
        forEachSeed("date", given("conflicting-calibrations/analysis.toml"), run -> {
            assertNear(mean(run, "root", age -> age), 24.6, 0.05);
            assertNear(mean(run, "root", age -> age > 60 ? 1 : 0), 0.067, 0.0005);
            assertSays(run, "The age of root has 2 peaks");
            assertThat(Tsv.read(run.resolve("peaks.tsv")).named("root").get("mean"))
                    .startsWith("20.");
        });
    }

    @Test
    void anAgeFarOutsideItsCalibrationIsNamed() throws Throwable {
        forEachSeed("date", given("posterior-outside-calibration/analysis.toml"), run -> {
            assertNear(mean(run, "root", age -> age), 21.6, 0.05);
            assertNear(mean(run, "root", age -> age > 60 ? 1 : 0), 0.018, 0.0005);
            assertSays(run, "root lies far outside its calibration");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fixed", "free"})
    void competingFossilsHaveOneWeightOnAFixedAndAFreeTopology(String name) throws Throwable {
        forEachSeed("date", given("competing-fossils-free-topology/" + name + ".toml"), run -> {
            assertNear(mean(run, "root", age -> age), 35.5, 1.5);
            assertNear(mean(run, "root", age -> age < 22 ? 1 : 0), 0.83, 0.02);
        });
    }

    @Test
    void competingFossilsHaveTheirEvidence() {
        for (int seed = 1; seed <= SEEDS; seed++) {
            Varve.Outcome outcome = Varve.json(
                    "evidence",
                    given("competing-fossils-evidence/analysis.toml"),
                    given("competing-fossils-evidence/relaxed.toml"),
                    "--seed",
                    seed,
                    "--out",
                    folder.resolve("run" + seed));
            for (int k = 0; k < 2; k++) {
                assertNear(
                        new MonteCarlo(
                                outcome.number("analyses", k, "log_marginal_likelihood"),
                                outcome.number("analyses", k, "standard_error"),
                                0),
                        k == 0 ? -715.74 : -713.50,
                        k == 0 ? 0.005 : 0.06);
            }
        }
    }

    @Test
    void twoGenesGiveTwoTopologies() throws Throwable {
        forEachSeed("date", given("two-topologies/two.toml"), run -> {
            assertSymmetric(run, Map.of("B", "E", "E", "B", "D", "G", "G", "D"), true);
            assertTwoHalves(run);
        });
    }

    /** A fossil without characters or a clade keeps the symmetry. */
    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void twoGenesGiveTwoTopologiesBesideAFossil() throws Throwable {
        Varve.write(folder, "tips.csv", "taxon,min,max\nX,2,3\n");
        Path analysis =
                Varve.write(folder, "a.toml", "base = '" + given("two-topologies/two.toml") + "'\ntips = 'tips.csv'\n");
        forEachSeed("date", analysis, run -> {
            assertSymmetric(run, Map.of("B", "E", "E", "B", "D", "G", "G", "D"), true);
            assertTwoHalves(run);
        });
    }

    @Test
    void oneSpeciesPerFamilyIsNotTakenForACompleteSample() throws Throwable {
        List<String[]> truths = Files.readAllLines(given("one-species-per-family/truth.tsv")).stream()
                .map(line -> line.split("\t"))
                .toList();
        forEachSeed("date", given("one-species-per-family/analysis.toml"), run -> {
            Tsv ages = Tsv.read(run.resolve("ages.tsv"));
            Function<String[], Map<String, String>> row = truth -> ages.ancestor(truth[1].split(","));
            long held = truths.stream()
                    .filter(truth -> Tsv.number(row.apply(truth), "hpd_low") <= Double.parseDouble(truth[0])
                            && Double.parseDouble(truth[0]) <= Tsv.number(row.apply(truth), "hpd_high"))
                    .count();
            double ratio = new Sample(truths.stream()
                            .mapToDouble(truth -> Tsv.number(row.apply(truth), "mean") / Double.parseDouble(truth[0]))
                            .toArray())
                    .quantile(0.5);
            System.out.println(
                    held + " of " + truths.size() + " intervals hold the truth, and the median ratio is " + ratio);
            assertThat(held).isGreaterThanOrEqualTo(33);
            assertThat(ratio).isGreaterThan(0.9);
        });
    }

    /** Each clade must be as probable as its image, and some must be in real doubt. */
    private static void assertSymmetric(Path run, Map<String, String> swaps, boolean rooted) throws IOException {
        Map<Set<String>, Map<String, String>> clades = Tsv.read(run.resolve("clades.tsv")).rows().stream()
                .collect(Collectors.toMap(row -> Set.of(row.get("taxa").split(",")), row -> row));
        Set<String> all = clades.keySet().stream().flatMap(Set::stream).collect(Collectors.toSet());
        int compared = 0;
        for (Map.Entry<Set<String>, Map<String, String>> clade : clades.entrySet()) {
            Set<String> image = clade.getKey().stream()
                    .map(taxon -> swaps.getOrDefault(taxon, taxon))
                    .collect(Collectors.toSet());
            double probability = Tsv.number(clade.getValue(), "probability");
            if (probability > 0.2 && !image.equals(clade.getKey()) && (rooted || 2 * image.size() < all.size())) {
                assertThat(clades)
                        .as("the image of %s, which has %s", clade.getKey(), probability)
                        .containsKey(image);
                // The two errors are opposite where the clades exclude each other, so they add.
                assertNear(
                        new MonteCarlo(
                                probability,
                                Tsv.number(clade.getValue(), "standard_error")
                                        + Tsv.number(clades.get(image), "standard_error"),
                                0),
                        Tsv.number(clades.get(image), "probability"),
                        0);
                compared++;
            }
        }
        assertThat(compared).isPositive();
    }

    private Path simulate(int taxa, int sites, Object... more) {
        Path data = folder.resolve("data");
        Varve.json(
                "simulate",
                "--taxa",
                taxa,
                "--root-age",
                30,
                "--sites",
                sites,
                "--seed",
                taxa,
                "--out",
                data,
                List.of(more));
        return data;
    }

    private Path analysis(String calibrations, String settings) {
        Varve.write(folder, "c.tsv", "clade\tmrca\tdensity\n" + calibrations);
        return Varve.write(folder, "a.toml", "calibrations = 'c.tsv'\nmodel.substitution = 'JC'\n" + settings);
    }

    /** Two genes, of which the second is the first with some taxa's names swapped. */
    private void writeMirrored(Path fasta, Map<String, String> swaps) throws IOException {
        Files.copy(fasta, folder.resolve("gene1.fasta"));
        Files.write(
                folder.resolve("gene2.fasta"),
                Files.readAllLines(fasta).stream()
                        .map(line -> line.startsWith(">")
                                ? ">" + swaps.getOrDefault(line.substring(1), line.substring(1))
                                : line)
                        .toList());
    }

    private static Map<String, String> swapping(int pairs, IntFunction<String> first, IntFunction<String> second) {
        Map<String, String> swaps = new HashMap<>();
        IntStream.rangeClosed(1, pairs)
                .forEach(k -> swaps.putAll(Map.of(first.apply(k), second.apply(k), second.apply(k), first.apply(k))));
        return swaps;
    }

    @ParameterizedTest
    @CsvSource({"12, 2, none", "20, 1, lognormal", "50, 2, none", "50, 1, strict"})
    void conflictingGenesAreWeighedEqually(int taxa, int pairs, String clock) throws Throwable {
        Map<String, String> swaps = swapping(pairs, k -> "t" + k, k -> "t" + (taxa - k));
        writeMirrored(simulate(taxa, 600).resolve("alignment.fasta"), swaps);
        boolean dated = !clock.equals("none");
        forEachSeed(
                dated ? "date" : "infer",
                analysis("root\t\tB(25, 35)\n", "alignment = 'gene?.fasta'\nmodel.clock = '" + clock + "'\n"),
                run -> assertSymmetric(run, swaps, dated));
    }

    /** The weights are the parts' means of 1/T: ln(1.1)/2, ln(1.1)/6 and 3 ln(1.1)/18. */
    @ParameterizedTest
    @CsvSource({"50, lognormal", "50, strict"})
    void threeCompetingFossilsHaveTheirWeights(int taxa, String clock) throws Throwable {
        simulate(taxa, 2000, "--sigma", 0.2);
        Path analysis = analysis(
                "root\t\tmixture(1: uniform(20, 22), 1: uniform(60, 66), 3: uniform(180, 198))\n",
                "alignment = 'data/alignment.fasta'\ntree = 'data/times.nwk'\nmodel.clock = '" + clock + "'\n"
                        + SCALE_FREE);
        forEachSeed("date", analysis, run -> {
            assertNear(mean(run, "root", age -> age < 40 ? 1 : 0), 0.6, 0.002);
            assertNear(mean(run, "root", age -> age > 100 ? 1 : 0), 0.2, 0.002);
            assertSays(run, "The age of root has 3 peaks");
        });
    }

    private void writeMirroredHalves(String times, int half, int sites, double sigma) throws IOException {
        Varve.json(
                "simulate",
                "--tree",
                Varve.write(folder, "t.nwk", times),
                "--rate",
                0.004,
                "--sites",
                sites,
                "--seed",
                1,
                "--out",
                folder.resolve("both"),
                sigma > 0 ? List.of("--sigma", sigma) : List.of());
        writeMirrored(folder.resolve("both/alignment.fasta"), swapping(half, k -> "a" + k, k -> "b" + k));
    }

    /** A tree whose halves, with the taxa a1... and b1..., have one shape, and two genes that are each other's mirror images. */
    private String mirroredStudy(int half, double sigma) throws IOException {
        String times =
                Files.readString(simulate(half, 1).resolve("times.nwk")).strip().replace(";", "");
        writeMirroredHalves(
                "(" + times.replace('t', 'a') + ":15," + times.replace('t', 'b') + ":15);", half, 5000, sigma);
        return "alignment = 'gene?.fasta'\ntree = 't.nwk'\n";
    }

    /**
     * The two halves' crowns have all but one age t, so its density is f(t) g(t)/t, for two Cauchy densities. Their ages differ
     * by 2% or so, which widens both peaks and moves a weight by less than the slack.
     */
    @ParameterizedTest
    @CsvSource({"25, strict", "25, lognormal", "4, lognormal"})
    void conflictingCalibrationsOnALargeTreeHaveTheirWeights(int half, String clock) throws Throwable {
        Path analysis = analysis(
                "left\ta*\tST(20, 0.1, 0, 1)\nright\tb*\tST(70, 0.1, 0, 1)\n",
                mirroredStudy(half, 0) + "model.clock = '" + clock + "'\n" + SCALE_FREE
                        + (clock.equals("strict") ? "" : "priors.clock_sigma = 'uniform(0.01, 0.03)'\n"));
        DoubleUnaryOperator density = age -> 1 / ((0.01 + Math.pow(age - 20, 2)) * (0.01 + Math.pow(age - 70, 2)));
        double[] ages = IntStream.range(0, 100_000)
                .mapToDouble(i -> Math.exp(1 + i * 5e-5))
                .toArray();
        double old = Arrays.stream(ages).filter(age -> age > 45).map(density).sum()
                / Arrays.stream(ages).map(density).sum();
        forEachSeed("date", analysis, run -> assertNear(mean(run, "left", age -> age > 45 ? 1 : 0), old, 0.01));
    }

    /** The reference is a run with one peak: a uniform density over both fossils and the gap, whose draws in the gap are dropped. */
    @Test
    void competingFossilsInsideALargeRelaxedTreeHaveTheirWeights() throws Throwable {
        String study = mirroredStudy(25, 0.5);
        Path wide = folder.resolve("wide");
        Varve.json(
                "date",
                analysis("root\t\tuniform(44, 46)\nleft\ta*\tuniform(20, 44)\n", study),
                "--seed",
                1,
                "--ess",
                3000,
                "--out",
                wide);
        Sample bridged = new Sample(Tsv.read(wide.resolve("chain-1.log")).column("age(left)"));
        double[] edges =
                DoubleStream.of(0.002, 0.06, 0.88, 0.998).map(bridged::quantile).toArray();
        ToDoubleFunction<Double> side =
                age -> age > edges[0] && age < edges[1] ? 1 : age > edges[2] && age < edges[3] ? 2 : 0;
        MonteCarlo young = mean(wide, "left", age -> side.applyAsDouble(age) == 1 ? 1 : 0);
        MonteCarlo old = mean(wide, "left", age -> side.applyAsDouble(age) == 2 ? 1 : 0);
        double expected = young.mean() / (young.mean() + old.mean());
        double error = expected
                * (1 - expected)
                * Math.hypot(young.standardError() / young.mean(), old.standardError() / old.mean());
        String mixture = "mixture(%s: uniform(%s, %s), %s: uniform(%s, %s))"
                .formatted(edges[1] - edges[0], edges[0], edges[1], edges[3] - edges[2], edges[2], edges[3]);
        forEachSeed("date", analysis("root\t\tuniform(44, 46)\nleft\ta*\t" + mixture + "\n", study), run -> {
            MonteCarlo found = mean(run, "left", age -> age < edges[1] ? 1 : 0);
            assertNear(new MonteCarlo(found.mean(), Math.hypot(found.standardError(), error), 0), expected, 0);
        });
    }

    /** Each gene is clock-like on ages of its own, so either clock may be the strict one. By symmetry, both are equally probable. */
    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "it takes five minutes: give -Dvarve.long")
    void genesThatDisagreeAboutAgesAreWeighedOrRefused() throws IOException {
        writeMirroredHalves("((((a1:4,a2:4):4,a3:8):4,a4:12):28,(((b1:24,b2:24):4,b3:28):6,b4:34):6);", 4, 20_000, 0);
        Path analysis = analysis(
                "root\t\tB(38, 42)\n",
                "alignment = 'gene?.fasta'\ntree = 't.nwk'\nmodel.partitions = 'files'\nmodel.clocks = 'per-partition'\nclades.left = 'a*'\n");
        for (int seed = 1; seed <= SEEDS; seed++) {
            Path run = folder.resolve("run" + seed);
            Varve.Outcome outcome = Varve.run("date", analysis, "--seed", seed, "--out", run);
            System.out.println(outcome.out()
                    .lines()
                    .filter(line -> line.contains("onverged") || line.contains("CONVERGED"))
                    .toList());
            if (outcome.status() == 0) {
                assertNear(mean(run, "left", age -> age < 23 ? 1 : 0), 0.5, 0);
            } else {
                assertThat(outcome.expect(3).out())
                        .contains("which this run could not weigh", "the peaks' weights are unknown")
                        .doesNotContain("Converged");
            }
        }
    }
}
