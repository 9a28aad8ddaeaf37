package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

/** Runs that sample topologies. Expected values are those of ../shared/cases and ../shared/data/README.md. */
class InferenceTest {
    @TempDir
    Path folder;

    private Path run(String name, Object... words) {
        Varve.json(List.of(words), "--seed", 1, "--out", folder.resolve(name));
        return folder.resolve(name);
    }

    /** A probability from a run's own tree files, within four of its errors. */
    static void assertProbability(Path run, String constraint, double expected) {
        Varve.Outcome filtered = Varve.json("trees", "filter", run.resolve("chain-*.trees"), "--where", constraint);
        double error = expected % 1 == 0 ? 0 : filtered.number("standard_error");
        assertThat(error).isLessThan(0.012);
        assertThat(filtered.number("probability")).as(constraint).isCloseTo(expected, within(4 * error));
    }

    @Test
    void constraintsLeaveTheirFreedom() {
        Path free = run("free", "infer", Prerequisites.shared("cases/constraints-leave-freedom/analysis.toml"));
        Stream.of("Beta Gamma Zeta", "Delta Epsilon Zeta", "Alpha Zeta")
                .forEach(split -> assertProbability(free, "clade(" + split + ")", 1.0 / 3));
        Path negative = run("negative", "infer", Prerequisites.shared("cases/constraints-leave-freedom/negative.toml"));
        assertProbability(negative, "clade(Beta Gamma Zeta)", 0.5);
        assertProbability(negative, "clade(Alpha Zeta)", 0);
        assertThat(Varve.json(
                                "evidence",
                                Prerequisites.shared("cases/constraints-leave-freedom/negative.toml"),
                                "--out",
                                folder.resolve("evidence"))
                        .number("analyses", 0, "log_marginal_likelihood"))
                .isCloseTo(0, within(1e-9));
    }

    @Test
    void bothCladesBelowTheRootHold() {
        Path run = run("both", "date", Prerequisites.shared("cases/both-root-clades/analysis.toml"));
        assertProbability(run, "clade(Alpha Beta Gamma) and clade(Delta Epsilon Zeta)", 1);
        Stream.of("Alpha Beta", "Alpha Gamma", "Beta Gamma", "Delta Epsilon", "Delta Zeta", "Epsilon Zeta")
                .forEach(pair -> assertProbability(run, "clade(" + pair + ")", 1.0 / 3));
    }

    @Test
    void impossibleConstraintsAreNamedBeforeSampling() {
        Path analysis = Prerequisites.shared("cases/crossing-constraints/analysis.toml");
        assertThat(Varve.refusal("infer", analysis, "--out", folder.resolve("run")))
                .contains(
                        "line 2",
                        "clade(one)",
                        "clade(two)",
                        "share Gamma, Delta",
                        "first has Beta",
                        "second has Epsilon");
        assertThat(Varve.refusal(
                                "infer",
                                analysis,
                                "--set",
                                "constraints=clade(Alpha Zeta) and clade(one) and not clade(Beta Gamma) and not clade(Beta Delta) and not clade(Gamma Delta)")
                        .split("error:", 2)[1])
                .contains("'clade(one)' together with", "not clade(Gamma Delta)")
                .doesNotContain("Zeta");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void aPolytomyIsNamedAndItsResolutionsAreSampled() throws IOException {
        Path table = Varve.write(folder, "root.csv", "clade,min,max\nroot,10,20\n");
        Path run = run(
                "polytomy",
                "date",
                "--tree",
                Prerequisites.shared("cases/polytomy-start-tree/start.nwk"),
                "--calibrations",
                table,
                "--prior-only");
        assertThat(Files.readString(run.resolve("run.json"))).contains("polytomy", "{Alpha,Beta,Gamma}");
        assertProbability(run, "clade(Alpha Gamma)", 1.0 / 3);
        assertProbability(run, "clade(Alpha Beta Gamma) and clade(Delta Epsilon) and clade(Delta Epsilon Zeta)", 1);
        assertThat(Varve.refusal(
                        "date",
                        "--tree",
                        Varve.write(folder, "u.nwk", "((A:1,B:2):1,C:0.5,D:3);"),
                        "--calibrations",
                        table,
                        "--prior-only"))
                .contains("looks unrooted");
    }

    /** On one topology, this sampler and the exact effective prior of the other have nothing in common but the model. */
    @Test
    void aFullyConstrainedTopologyHasTheFixedOnesPrior() throws IOException {
        Path table = Varve.write(
                folder,
                "c.csv",
                "clade,taxa,node,min,max\nroot,,,10,20\nab,A B,,2,12\nabc,A B C,,5,15\nd,D,stem,4,9\nde,D E,,1,18\n");
        Path fasta = Varve.write(folder, "a.fasta", ">A\nA\n>B\nA\n>C\nA\n>D\nA\n>E\nA\n");
        Path run = run("free", "date", "--alignment", fasta, "--calibrations", table, "--prior-only", "--ess", 3000);
        Varve.Outcome exact = Varve.json(
                "priors", "--tree", Varve.write(folder, "t.nwk", "(((A,B),C),(D,E));"), "--calibrations", table);
        Varve.Outcome sampled = Varve.json("priors", "--alignment", fasta, "--calibrations", table, "--seed", 1);
        Tsv ages = Tsv.read(run.resolve("ages.tsv"));
        List<String> labels = List.of("root", "ab", "abc", "d (stem)", "de");
        for (int i = 0; i < labels.size(); i++) {
            double mean = exact.number("calibrations", i, "effective", "mean");
            double sd = exact.number("calibrations", i, "effective", "sd");
            assertThat(Tsv.number(ages.named(labels.get(i)), "mean")).isCloseTo(mean, within(4 * sd / Math.sqrt(3000)));
            assertThat(Tsv.number(ages.named(labels.get(i)), "prior_mean"))
                    .isCloseTo(mean, within(4 * sd / Math.sqrt(1000)));
            assertThat(sampled.number("calibrations", i, "effective", "mean"))
                    .isCloseTo(mean, within(4 * sd / Math.sqrt(1000)));
        }
        Varve.Outcome scored = Varve.json(
                "checkpoints",
                "--checkpoints",
                Varve.write(folder, "k.csv", "clade,min,max\nabc,5,15\n"),
                run,
                "--k",
                1);
        assertThat(scored.number("candidates", 0, "log_likelihood")).isFinite();
    }

    @Test
    void primatesAgreeWithMrBayesAndResumeExactly() throws IOException {
        Path analysis = Prerequisites.shared("data/primates/analysis.toml");
        Path whole = run("whole", "infer", analysis, "--heated", 1, "--threads", 2);
        assertProbability(whole, "clade(Homo_sapiens Pan)", 0.913);
        assertThat(Arrays.stream(Tsv.read(whole.resolve("clades.tsv")).column("probability"))
                        .filter(probability -> probability > 0.995))
                .hasSize(8);
        Path broken = folder.resolve("broken");
        Varve.run("infer", analysis, "--heated", 1, "--seed", 1, "--threads", 1, "--max-time", "300ms", "--out", broken)
                .expect(3);
        Varve.json("resume", broken);
        for (String file : List.of("chain-1.log", "chain-2.trees", "summary.tree")) {
            assertThat(broken.resolve(file)).hasSameTextualContentAs(whole.resolve(file));
        }
        assertThat(Varve.json("trace", whole.resolve("chain-1.log")).number("files", 0, "burnin"))
                .isZero();
    }

    @Test
    void modelAveragingFindsTheTransitionsAndDatesAFixedTree() throws IOException {
        Path tree = Varve.write(folder, "t.nwk", "((A:0.2,B:0.2):0.1,(C:0.1,D:0.1):0.2);");
        Varve.json(
                "simulate",
                "--tree",
                tree,
                "--model",
                "HKY{8}",
                "--sites",
                3000,
                "--seed",
                1,
                "--out",
                folder.resolve("data"));
        Path run = run(
                "rj",
                "date",
                "--alignment",
                folder.resolve("data/alignment.fasta"),
                "--tree",
                tree,
                "--calibrations",
                Varve.write(folder, "c.csv", "clade,density\nroot,\"uniform(29.9, 30.1)\"\n"),
                "--set",
                "substitution=RJ",
                "--set",
                "clock=strict");
        assertThat(Tsv.read(run.resolve("models.tsv")).rows().get(0)).containsEntry("rate_classes", "121121");
        Map<String, String> young = Tsv.read(run.resolve("ages.tsv")).ancestor("C", "D");
        assertThat(Tsv.number(young, "mean")).isCloseTo(10, within(4 * Tsv.number(young, "sd")));
        assertThat(Files.readAllLines(run.resolve("chain-1.log")).get(0))
                .contains("age(A+B)", "age(C+D)", "rate_classes");
    }
}
