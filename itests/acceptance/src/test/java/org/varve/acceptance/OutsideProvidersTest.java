package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.launcher.Microkernel;
import org.varve.runs.RunRecord;
import org.varve.testkit.Prerequisites;

/** Providers that were compiled against the released API work, beside Varve's own, and {@code --use} chooses them. */
class OutsideProvidersTest {
    private static final String SCORER = "CheckpointScorer=mine";

    @TempDir
    static Path home;

    private static Microkernel kernel;

    @TempDir
    Path folder;

    private Path analysis;

    @BeforeAll
    static void start() throws Exception {
        Path plugins = Files.createDirectory(home.resolve("plugins"));
        OutsideBundle.build("Released", OutsideBundle.RELEASED, plugins);
        OutsideBundle.build("Current", OutsideBundle.CURRENT, plugins);
        kernel = new Microkernel(Varve.HOME, plugins, new PrintWriter(Writer.nullWriter()));
    }

    @AfterAll
    static void stop() throws Exception {
        kernel.close();
    }

    @BeforeEach
    void write() {
        analysis = Varve.smallAnalysis(folder);
        Varve.write(folder, "k.csv", "clade,taxa,min,max\ncd,C D,1,21\n");
        Varve.write(folder, "dated.nwk", "((A:5,B:5):10,(C:8,D:8):7);");
    }

    private static Varve.Outcome run(Object... words) {
        return Varve.run(kernel.commandLine(), words);
    }

    private static Varve.Outcome json(Object... words) {
        return run(Stream.concat(Arrays.stream(words), Stream.of("--json")).toArray())
                .expect(0);
    }

    private static double score(Varve.Outcome outcome) {
        return outcome.number("candidates", 0, "log_likelihood");
    }

    private List<Object> scoring() {
        return List.of("checkpoints", "--checkpoints", folder.resolve("k.csv"), folder.resolve("dated.nwk"));
    }

    @Test
    void aSecondProviderChangesNothingUntilItIsChosen() {
        assertThat(score(json(scoring()))).isEqualTo(score(Varve.json(scoring())));
        assertThat(score(json(scoring(), "--use", "checkpointscorer=MINE"))).isCloseTo(-Math.log(20), within(1e-12));

        List<Object> filter = List.of(
                "trees",
                "filter",
                "--where",
                "clade(A B)",
                Varve.write(folder, "s.nwk", "((A,B),(C,D));\n((A,C),(B,D));\n((A,D),(B,C));\n"),
                "--burnin",
                0);
        assertThat(json(filter).number("matching")).isEqualTo(1);
        assertThat(json(filter, "--use", "TreeFilter=mine").number("matching")).isEqualTo(2);
    }

    @Test
    void aChoiceHoldsInAStudysRunsAndOnResume() throws IOException {
        Path run = folder.resolve("run");
        run("crossvalidate", analysis, "--use", "CrossValidator=mine", "--max-time", "1ms", "--out", run)
                .expect(3);
        assertThat(Varve.refusal("resume", run)).contains("CrossValidator 'mine', which is not installed");
        json("resume", run);
        assertThat(Tsv.read(run.resolve("rounds.tsv")).column("ss_minima")).containsExactlyInAnyOrder(10, 2);
        for (Path recorded : List.of(run, run.resolve("all"), run.resolve("1-root"))) {
            assertThat(RunRecord.manifest(recorded).get("arguments")).asString().contains("use=[CrossValidator=mine]");
        }
        assertThat(run.resolve("report.html")).content().doesNotContain("Near et al.");

        Varve.json("resume", run, "--use", "CrossValidator=near");
        assertThat(Tsv.read(run.resolve("rounds.tsv")).column("ss_minima")).doesNotContain(10, 2);
        assertThat(run.resolve("report.html")).content().contains("Near et al. 2005");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mine|Write SERVICE=NAME",
                "CheckpointScorer=mein|Did you mean 'mine'",
                "CheckpointScore=mine|Did you mean 'CheckpointScorer'",
                "Executor=slurm|chosen by --executor",
                "CheckpointScorer=pyron|two are named"
            })
    void aChoiceThatCannotHoldIsRefusedAtOnce(String choice, String message) {
        assertThat(run("density", "U(1)", "--use", SCORER, "--use", choice)
                        .expect(2)
                        .err())
                .contains("--use", message);
    }

    @Test
    void theEffectivePriorsAreReplacedAndCited() throws IOException {
        assertThat(json("priors", analysis).at("method")).isNotEqualTo("indifference");
        Varve.Outcome outcome = json("priors", analysis, "--use", "EffectivePrior=uniform");
        assertThat(outcome.at("method")).isEqualTo("indifference");
        for (String kind : List.of("alone", "effective")) {
            assertThat(outcome.number("calibrations", 1, kind, "mean")).isCloseTo(7, within(1e-6));
        }
        Path study = folder.resolve("study");
        json("sensitivity", analysis, "--vary", "clock=strict", "--use", "EffectivePrior=uniform", "--out", study);
        assertThat(Tsv.read(study.resolve("1-clock-strict/ages.tsv")).column("prior_mean"))
                .containsOnly(7);
        assertThat(study.resolve("report.html"))
                .content()
                .contains("the uniform effective prior (Laplace 1812)", "Théorie analytique");
    }

    @Test
    void aChoiceHoldsInSlurmsTasks() throws Exception {
        Prerequisites.require(System.getenv("VARVE_TEST_SLURM") != null, "the Slurm that .ci/slurm starts");
        Path study = folder.resolve("study");
        Varve.execute(
                        folder,
                        "env",
                        "VARVE_PLUGINS=" + home.resolve("plugins"),
                        Varve.launcher(),
                        "sensitivity",
                        analysis,
                        "--vary",
                        "clock=strict",
                        "--use",
                        "EffectivePrior=uniform",
                        "--executor",
                        "slurm",
                        "--out",
                        study)
                .expect(0);
        assertThat(Tsv.read(study.resolve("1-clock-strict/ages.tsv")).column("prior_mean"))
                .containsOnly(7);
        // A run's arguments are those with which its task began it.
        assertThat(RunRecord.manifest(study.resolve("all")).get("arguments"))
                .asString()
                .contains("EffectivePrior=uniform", "slurm/");
    }

    @Test
    void aPluginThatUsesARemovedTypeIsNamedAndLeftOut() throws Exception {
        OutsideBundle.build("Outdated", OutsideBundle.RELEASED, home.resolve("plugins"));
        try {
            Varve.Outcome outcome = run("providers", "CheckpointScorer").expect(0);
            assertThat(outcome.err())
                    .contains("org.example.outdated", "org.varve.api.model.DatingModel", "CHANGELOG.md");
            assertThat(outcome.out()).contains("mine").doesNotContain("outdated");
        } finally {
            Files.delete(home.resolve("plugins/Outdated.jar"));
        }
    }

    @Test
    void theShellPassesItsChoiceToItsJobs() throws Exception {
        String line = "checkpoints --checkpoints k.csv dated.nwk --json";
        Varve.write(folder, "script", line + "\n" + line + " --use CheckpointScorer=pyron\n");
        assertThat(Varve.execute(
                                folder,
                                "env",
                                "VARVE_PLUGINS=" + home.resolve("plugins"),
                                "sh",
                                "-c",
                                "exec \"$0\" shell --use " + SCORER + " <script",
                                Varve.launcher())
                        .expect(0)
                        .out())
                .containsSubsequence("-2.9957", "org.example.released", "pyron");
    }

    @Test
    void aServersJobChoosesForItselfAlone() throws Exception {
        try (Server server = new Server(Varve.launcher(), home)) {
            for (String id : List.of("mine", "usual")) {
                for (String name : List.of("k.csv", "dated.nwk")) {
                    server.send("PUT", "api/jobs/" + id + "/files/" + name, Files.readString(folder.resolve(name)))
                            .expect(204);
                }
                String line = "checkpoints --checkpoints k.csv dated.nwk";
                server.submit(id, line + " --use Executor=slurm").expect(400);
                server.submit(id, line + (id.equals("mine") ? " --use " + SCORER : ""))
                        .expect(200);
                assertThat(server.ended(id).number("result", "candidates", 0, "log_likelihood"))
                        .isCloseTo(id.equals("mine") ? -Math.log(20) : score(Varve.json(scoring())), within(1e-12));
            }
        }
    }

    @Test
    void aControlFileReadsHessiansInAnOutsideFormat() {
        Varve.write(folder, "in.BV", "%mine\nA 0.1 -1000\nB 0.1 -1000\nC 0.3 -300\n");
        Varve.write(folder, "three.tree", "((A,B),C)'B(0.9,1.1)';");
        Path control = Varve.write(
                folder,
                "three.ctl",
                "treefile = three.tree\nusedata = 2 in.BV\nclock = 1\nmodel = 0\nrgene_gamma = 2 10 1\nBDparas = 1 1 0.1\n");
        assertThat(json("check", control).at("providers")).asString().contains("service=HessianFormat, name=mine");
    }

    @Test
    void aCommandKeepsItsOwnOptions() {
        assertThat(json("mine", "--use", folder.resolve("k.csv")).number("lines"))
                .isEqualTo(2);
    }

    /** Each of the plug-in's parts has a twin among Varve's own, which gives the expected values. */
    @Test
    void anAnalysisOfOutsidePartsHasTheSamePosterior() throws IOException {
        Path sequences = Varve.write(
                folder,
                "a.mine",
                "%mine\n" + Files.readString(folder.resolve("a.fasta")).replaceAll(">(.*)\n", "$1 "));
        Path tree = Varve.write(folder, "t.mine", "%mine\nA\nB\n0 1\nC\nD\n3 4\n2 5\n");
        Path lengths = Varve.write(folder, "l.nwk", "((A:0.1,B:0.1):0.1,(C:0.1,D:0.1):0.1);");
        assertThat(json("likelihood", "--alignment", sequences, "--tree", tree, "--model", "mine", "--backend", "mine")
                        .number("log_likelihood"))
                .isCloseTo(
                        Varve.json(
                                        "likelihood",
                                        "--alignment",
                                        folder.resolve("a.fasta"),
                                        "--tree",
                                        lengths,
                                        "--model",
                                        "K80{2}")
                                .number("log_likelihood"),
                        within(1e-9));

        Varve.write(folder, "c.mine", "%mine\nclade density\nroot mine(10)\n");
        Varve.write(folder, "c.csv", "clade,density\nroot,\"uniform(10, 20)\"\n");
        Path outside = Varve.write(folder, "mine.toml", """
                alignment = 'a.mine'
                tree = 't.mine'
                calibrations = 'c.mine'
                model = {substitution = 'mine', clock = 'mine', tree_prior = 'mine'}
                run = {seed = 2, backend = 'mine'}
                """);
        List<Object> twin = List.of(analysis, "--set", "substitution=K80{2}", "--set", "tree_prior=flat");
        json("date", outside, "--ess", 1000, "--out", folder.resolve("mine"));
        Varve.json("date", twin, "--ess", 1000, "--out", folder.resolve("twin"));
        Tsv.read(folder.resolve("mine/ages.tsv")).assertAgrees(Tsv.read(folder.resolve("twin/ages.tsv")));

        Varve.Outcome theirs =
                json("evidence", outside, "--method", "mine", "--error", 0.15, "--out", folder.resolve("e1"));
        Varve.Outcome ours = Varve.json("evidence", twin, "--error", 0.15, "--out", folder.resolve("e2"));
        assertThat(theirs.number("analyses", 0, "log_marginal_likelihood"))
                .isCloseTo(ours.number("analyses", 0, "log_marginal_likelihood"), within(4 * Math.hypot(0.15, 0.15)));
    }
}
