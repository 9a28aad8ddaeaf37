package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.domain.CladeNames;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.statistics.Sample;
import org.varve.testkit.AllTrees;
import org.varve.testkit.Prerequisites;

/** Marginal likelihoods against integrals over the prior that the test does itself, and against MrBayes. */
class EvidenceTest {
    private static final List<String> SEQUENCES =
            List.of("ACGTACGTACGTAAAA", "ACGTACGTACGTAACC", "ACGTACGAACTTAACC", "ACCTACGAACTTAAAC", "ACCTTCGAACGTAGAA");

    private static final Topology CHERRIES = new Topology(AllTrees.taxa(4), new int[] {0, 2, 4}, new int[] {1, 3, 5});

    @TempDir
    Path folder;

    private Path analysis(String name, int taxa, String text) {
        Varve.write(
                folder,
                taxa + ".fasta",
                IntStream.range(0, taxa)
                        .mapToObj(tip -> ">" + AllTrees.taxa(taxa).name(tip) + "\n" + SEQUENCES.get(tip) + "\n")
                        .collect(Collectors.joining()));
        Varve.write(folder, "root.csv", "clade,density\nroot,\"uniform(1, 2)\"\n");
        return Varve.write(
                folder, name + ".toml", "alignment = '" + taxa + ".fasta'\nmodel.substitution = 'JC'\n" + text);
    }

    /** Jukes and Cantor's likelihood, by pruning. */
    private static double likelihood(Topology tree, double[] lengths) {
        return Arrays.stream(bySite(tree, lengths)).reduce(1, (a, b) -> a * b);
    }

    private static double[] bySite(Topology tree, double[] lengths) {
        return bySite(tree, lengths, new double[] {0.25, 0.25, 0.25, 0.25}, 0.25);
    }

    /** The same under F81, given the frequencies of the four letters, and the sum of all frequencies' squares. Any others act as one state. */
    private static double[] bySite(Topology tree, double[] lengths, double[] four, double squares) {
        double[] frequencies = Arrays.copyOf(four, 5);
        frequencies[4] = 1 - Arrays.stream(four).sum();
        double[] stay = Arrays.stream(lengths)
                .map(length -> Math.exp(-length / (1 - squares)))
                .toArray();
        double[] sites = new double[SEQUENCES.get(0).length()];
        double[][] partials = new double[tree.nodes()][5];
        for (int site = 0; site < sites.length; site++) {
            double mean = 0;
            for (int node = 0; node < tree.nodes(); node++) {
                double[] own = partials[node];
                mean = 0;
                for (int state = 0; state < own.length; state++) {
                    own[state] = tree.isTip(node)
                            ? (SEQUENCES.get(node).charAt(site) == "ACGT-".charAt(state) ? 1 : 0)
                            : partials[tree.left(node)][state] * partials[tree.right(node)][state];
                    mean += frequencies[state] * own[state];
                }
                for (int state = 0; state < own.length; state++) {
                    own[state] = stay[node] * own[state] + (1 - stay[node]) * mean;
                }
            }
            sites[site] = mean;
        }
        return sites;
    }

    /** The likelihood of a mixture of two. */
    private static double mixed(double weight, double[] first, double[] second) {
        return IntStream.range(0, first.length)
                .mapToDouble(site -> weight * first[site] + (1 - weight) * second[site])
                .reduce(1, (a, b) -> a * b);
    }

    /** A tree of four taxa with ages from the flat prior, under which both are uniform wherever they are in order and allowed. */
    private record Dated(Topology tree, double[] ages) {
        static Dated draw(List<Topology> trees, Predicate<double[]> allowed, RandomGenerator random) {
            Topology tree;
            double[] ages = new double[7];
            do {
                tree = trees.get(random.nextInt(trees.size()));
                Arrays.setAll(ages, node -> node < 4 ? 0 : random.nextDouble(node == 6 ? 1 : 0, 2));
            } while (ages[4] > ages[tree.parent(4)] || ages[5] > ages[6] || !allowed.test(ages));
            return new Dated(tree, ages);
        }

        static Dated ofCherries(RandomGenerator random) {
            return draw(List.of(CHERRIES), any -> true, random);
        }

        /** Each branch draws its rate. */
        double[] lengths(DoubleSupplier rates) {
            return IntStream.range(0, 7)
                    .mapToDouble(node -> node == 6 ? 0 : (ages[tree.parent(node)] - ages[node]) * rates.getAsDouble())
                    .toArray();
        }
    }

    private Varve.Outcome evidence(String method, Object... analyses) {
        return Varve.json(
                "evidence",
                List.of(analyses),
                "--method",
                method,
                "--error",
                0.03,
                "--seed",
                1,
                "--out",
                folder.resolve(method));
    }

    private static void assertAgrees(Varve.Outcome outcome, int analysis, double expected, double itsError) {
        double error = outcome.number("analyses", analysis, "standard_error");
        assertThat(error).isBetween(1e-4, 0.03);
        assertThat(outcome.number("analyses", analysis, "log_marginal_likelihood"))
                .isCloseTo(expected, within(4 * Math.hypot(error, itsError)));
    }

    private static void assertAgrees(Varve.Outcome outcome, int analysis, DoubleSupplier priorDraw) {
        Sample likelihoods =
                new Sample(DoubleStream.generate(priorDraw).limit(300_000).toArray());
        double error = likelihoods.sd() / likelihoods.mean() / Math.sqrt(300_000);
        assertThat(error).isLessThan(0.02);
        assertAgrees(outcome, analysis, Math.log(likelihoods.mean()), error);
    }

    @ParameterizedTest
    @ValueSource(strings = {"generalized-stepping-stone", "stepping-stone", "path-sampling"})
    void unrootedModelsAgreeWithTheirIntegrals(String method) {
        String model = "model.clock = 'none'\npriors.branch_length = ";
        String constraints = "not clade(C D) and (clade(A B, floating=E) or clade(A C))";
        Varve.Outcome outcome = evidence(
                method,
                analysis("three", 3, model + "'uniform(0, 0.5)'"),
                analysis("five", 5, "constraints = '" + constraints + "'\n" + model + "'exponential(mean=0.1)'"));
        Topology star = AllTrees.of(3, false).get(0);
        // The midpoint rule, on a grid of 40 lengths for each of the three edges.
        assertAgrees(
                outcome,
                0,
                Math.log(IntStream.range(0, 64_000)
                        .mapToDouble(i -> likelihood(star, new double[] {
                            (i % 40 + 0.5) / 80, (i / 40 % 40 + 0.5) / 80, (Math.floorDiv(i, 1600) + 0.5) / 80, 0, 0
                        }))
                        .average()
                        .orElseThrow()),
                0.001);
        Constraint constraint = ConstraintParser.parse(constraints, new CladeNames(AllTrees.taxa(5), "the test"));
        List<Topology> trees = AllTrees.of(5, false).stream()
                .filter(tree -> AllTrees.obeys(tree, constraint, false))
                .toList();
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(
                outcome,
                1,
                () -> likelihood(
                        trees.get(random.nextInt(trees.size())),
                        IntStream.range(0, 9)
                                .mapToDouble(node -> node < 7 ? 0.1 * random.nextExponential() : 0)
                                .toArray()));
        assertThat((List<?>) outcome.at("comparisons")).isEmpty();
        assertThat(outcome.err()).contains("different sites or taxa");
    }

    @ParameterizedTest
    @ValueSource(strings = {"generalized-stepping-stone", "stepping-stone", "path-sampling"})
    void clocksAgreeWithTheirIntegrals(String method) {
        String model =
                "calibrations = 'root.csv'\nmodel.tree_prior = 'flat'\npriors.clock_rate = 'uniform(0.05, 0.25)'\npriors.clock_sigma = 'uniform(0.5, 1.5)'\n";
        Varve.write(folder, "t.nwk", "((A,B),(C,D));");
        Varve.Outcome outcome = evidence(
                method,
                analysis("strict", 4, model + "model.clock = 'strict'\ntree = 't.nwk'"),
                analysis("relaxed", 4, model + "model.clock = 'lognormal'"));
        RandomGenerator random = new SplittableRandom(1);
        Function<List<Topology>, DoubleSupplier> prior = trees -> () -> {
            Dated dated = Dated.draw(trees, any -> true, random);
            double rate = random.nextDouble(0.05, 0.25);
            double sigma = trees.size() == 1 ? 0 : random.nextDouble(0.5, 1.5);
            return likelihood(
                    dated.tree, dated.lengths(() -> rate * Math.exp(sigma * (random.nextGaussian() - sigma / 2))));
        };
        assertAgrees(outcome, 0, prior.apply(List.of(CHERRIES)));
        assertAgrees(outcome, 1, prior.apply(AllTrees.of(4, true)));
        assertThat(outcome.number("comparisons", 0, "two_ln_bf"))
                .isCloseTo(
                        2
                                * (outcome.number("analyses", 0, "log_marginal_likelihood")
                                        - outcome.number("analyses", 1, "log_marginal_likelihood")),
                        within(1e-9));
    }

    /**
     * On a fixed tree the stones run on the surrogate, which 16 sites make very rough. The parameters' priors leave the model all but
     * Jukes and Cantor's: one has bounds, and the other has half its mass outside its domain.
     */
    @ParameterizedTest
    @ValueSource(strings = {"lognormal", "exponential"})
    void relaxedClocksOnAFixedTreeAgreeWithTheirIntegrals(String clock) {
        Varve.write(folder, "t.nwk", "((A,B)ab,(C,D)cd);");
        Path analysis = analysis("a", 4, """
                calibrations = 'root.csv'
                tree = 't.nwk'
                older = [['cd', 'ab']]
                model.tree_prior = 'flat'
                model.clock = '%s'
                priors.clock_rate = 'uniform(0.05, 0.25)'
                priors.clock_sigma = 'uniform(0.5, 1.5)'
                priors.kappa = 'uniform(0.999, 1.001)'
                priors.invariant = 'normal(0, 0.0005)'
                """.formatted(clock));
        Varve.Outcome outcome = evidence("generalized-stepping-stone", analysis, "--set", "substitution=K80+I");
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(outcome, 0, () -> {
            Dated dated = Dated.draw(List.of(CHERRIES), ages -> ages[4] < ages[5], random);
            double rate = random.nextDouble(0.05, 0.25);
            double sigma = random.nextDouble(0.5, 1.5);
            return likelihood(
                    CHERRIES,
                    dated.lengths(() -> rate
                            * (clock.equals("lognormal")
                                    ? Math.exp(sigma * (random.nextGaussian() - sigma / 2))
                                    : random.nextExponential())));
        });
        assertThat(folder.resolve("generalized-stepping-stone/stones.tsv"))
                .content()
                .contains("surrogate-to-posterior");
    }

    /** The surrogate lacks free rates, so they join on the last leg. Their prior is flat weights, and flat rates scaled to the mean 1. */
    @Test
    void freeRatesOnAFixedTreeAgreeWithTheirIntegral() {
        Varve.Outcome outcome = byTheSurrogate("substitution=JC+R2");
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(outcome, 0, () -> {
            Dated dated = Dated.ofCherries(random);
            double weight = random.nextDouble();
            double share = random.nextDouble();
            double rate = random.nextDouble(0.05, 0.25) / (weight * share + (1 - weight) * (1 - share));
            double[] lengths = dated.lengths(() -> rate * random.nextExponential());
            return mixed(
                    weight,
                    bySite(
                            CHERRIES,
                            Arrays.stream(lengths).map(length -> length * share).toArray()),
                    bySite(
                            CHERRIES,
                            Arrays.stream(lengths)
                                    .map(length -> length * (1 - share))
                                    .toArray()));
        });
    }

    /**
     * So do a mixture's weights. The figures are those of A, E, L and V in two profiles of C10 (Le, Gascuel and Lartillot 2008). With equal
     * weights the integral would be 0.28 lower on the log scale, which is twice the tolerance.
     */
    @Test
    void profileWeightsOnAFixedTreeAgreeWithTheirIntegral() {
        Varve.write(
                folder,
                "protein.fasta",
                IntStream.range(0, 4)
                        .mapToObj(tip -> ">" + "ABCD".charAt(tip) + "\n"
                                + SEQUENCES
                                        .get(tip)
                                        .replace('C', 'E')
                                        .replace('G', 'L')
                                        .replace('T', 'V') + "\n")
                        .collect(Collectors.joining()));
        Varve.Outcome outcome = byTheSurrogate(
                "substitution=Poisson+FMIX{C10pi1,C10pi3}", "--alignment", folder.resolve("protein.fasta"));
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(outcome, 0, () -> {
            double rate = random.nextDouble(0.05, 0.25);
            double[] lengths = Dated.ofCherries(random).lengths(() -> rate * random.nextExponential());
            return mixed(
                    random.nextDouble(),
                    bySite(CHERRIES, lengths, new double[] {0.4082573, 0.0097847, 0.0158339, 0.0604427}, 0.2216084),
                    bySite(CHERRIES, lengths, new double[] {0.0351766, 0.0019687, 0.1278183, 0.3888636}, 0.2939352));
        });
    }

    /** The evidence of the two cherries under the exponential clock. */
    private Varve.Outcome byTheSurrogate(String setting, Object... options) {
        Varve.write(folder, "t.nwk", "((A,B),(C,D));");
        Path analysis = analysis("a", 4, """
        calibrations = 'root.csv'
        tree = 't.nwk'
        model.tree_prior = 'flat'
        model.clock = 'exponential'
        priors.clock_rate = 'uniform(0.05, 0.25)'
        """);
        Varve.Outcome outcome = evidence(
                "generalized-stepping-stone",
                Stream.concat(Stream.of(analysis, "--set", setting), Arrays.stream(options))
                        .toArray());
        assertThat(folder.resolve("generalized-stepping-stone/stones.tsv"))
                .content()
                .contains("surrogate-to-posterior");
        return outcome;
    }

    /** Four taxa under a strict clock, whose two cherries have these ages. */
    private static double cherries(double left, double right, double root, RandomGenerator random) {
        double rate = random.nextDouble(0.05, 0.25);
        return likelihood(
                CHERRIES,
                DoubleStream.of(left, left, right, right, root - left, root - right, 0)
                        .map(duration -> duration * rate)
                        .toArray());
    }

    private Varve.Outcome controlFile(String tree, String settings) {
        Varve.write(
                folder,
                "a.phy",
                "4 16\n"
                        + IntStream.range(0, 4)
                                .mapToObj(tip -> "ABCD".charAt(tip) + "  " + SEQUENCES.get(tip) + "\n")
                                .collect(Collectors.joining()));
        Varve.write(folder, "t.nwk", "4 1\n" + tree);
        return evidence(
                "generalized-stepping-stone",
                Varve.write(
                        folder,
                        "a.ctl",
                        "seqfile = a.phy\ntreefile = t.nwk\nusedata = 1\nclock = 1\nmodel = 0\nrgene_gamma = 2 20\nBDparas = 1 1 0 c\n"
                                + settings),
                "--set",
                "priors.clock_rate=uniform(0.05, 0.25)");
    }

    @Test
    void theConditionalPriorAgreesWithItsIntegral() {
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(controlFile("((A,B)'B(0.1,0.4,1e-300,1e-300)',(C,D))'B(1,2,1e-300,1e-300)';", ""), 0, () -> {
            double root = random.nextDouble(1, 2);
            double left = random.nextDouble(0.1, 0.4);
            // The kernel is uniform, and each side of the calibrated age has the same mass.
            return cherries(
                    left, random.nextBoolean() ? random.nextDouble(left) : random.nextDouble(left, root), root, random);
        });
    }

    @Test
    void tiedNodesAgreeWithTheirIntegral() {
        RandomGenerator random = new SplittableRandom(1);
        assertAgrees(
                controlFile("((A,B)[#1 B{0.1,0.9,1e-300,1e-300}],(C,D)#1)'B(1,2,1e-300,1e-300)';", "duplication = 1\n"),
                0,
                () -> {
                    double tied = random.nextDouble(0.1, 0.9);
                    return cherries(tied, tied, random.nextDouble(1, 2), random);
                });
    }

    @Test
    void primatesAgreeWithMrBayes() {
        Varve.Outcome outcome = Varve.json(
                "evidence",
                Prerequisites.shared("data/primates/analysis.toml"),
                "--error",
                0.03,
                "--heated",
                0,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        // MrBayes's figure is the mean of four runs with an SD of 0.28.
        assertAgrees(outcome, 0, -6489.05, 0.14);
    }

    @Test
    void stonesResumeExactlyAtAnyThreadCount() {
        List<Object> words =
                List.of("evidence", analysis("a", 5, "model.clock = 'none'"), "--error", 0.004, "--seed", 2);
        Object whole = Varve.json(words, "--threads", 2, "--out", folder.resolve("whole"))
                .at("analyses");
        assertThat(Reports.assertDrawn(folder.resolve("whole"), "evidence", "stones"))
                .contains("Fan et al. 2011");
        Varve.Outcome part = Varve.run(
                        words, "--threads", 1, "--max-time", "100ms", "--out", folder.resolve("broken"), "--json")
                .expect(3);
        while (part.status() == 3) {
            part = Varve.run("resume", folder.resolve("broken"), "--threads", 1, "--max-time", "1500ms", "--json");
        }
        assertThat(part.expect(0).at("analyses")).isEqualTo(whole);
    }

    @Test
    void theHarmonicMeanIsLabelledAsBiased() {
        Varve.Outcome outcome = Varve.run(
                        "evidence",
                        analysis("a", 5, "model.clock = 'none'"),
                        "--method",
                        "harmonic-mean",
                        "--seed",
                        1,
                        "--out",
                        folder.resolve("run"))
                .expect(0);
        assertThat(outcome.out()).contains("BIASED");
    }
}
