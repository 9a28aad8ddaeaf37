package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import jebl.evolution.io.ImportException;
import jebl.evolution.io.NexusImporter;
import jebl.evolution.trees.RootedTree;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.statistics.Sample;
import org.varve.text.Json;

/** The example, its run folder, and every way of stopping and going on. */
class RunFolderTest {
    private static final List<String> RESULTS =
            List.of("chain-1.log", "chain-2.log", "chain-1.trees", "chain-2.trees", "ages.tsv", "summary.tree");
    private static final List<Object> DATE =
            List.of("date", Varve.example("analysis.toml"), "--seed", 7, "--ess", 1500);

    @TempDir
    static Path unbroken;

    @TempDir
    Path folder;

    @BeforeAll
    static void runWithoutABreak() {
        Varve.json(DATE, "--threads", 1, "--out", unbroken);
    }

    private void assertSameAsUnbroken(Path run) {
        RESULTS.forEach(file -> assertThat(run.resolve(file)).hasSameBinaryContentAs(unbroken.resolve(file)));
    }

    @Test
    void theExampleCoversTheAgesThatItWasSimulatedUnder() throws IOException {
        Tsv ages = Tsv.read(unbroken.resolve("ages.tsv"));
        List<Boolean> covered = Tsv.read(Varve.example("truth.tsv")).rows().stream()
                .filter(row -> row.get("quantity").startsWith("age("))
                .map(row -> {
                    Map<String, String> age = ages.named(
                            row.get("quantity").replaceAll("^age\\(|\\)$", "").replace("root", "Testudines"));
                    return Math.abs(Tsv.number(row, "value") - Tsv.number(age, "mean")) < 3.5 * Tsv.number(age, "sd");
                })
                .toList();
        assertThat(covered).hasSize(23).containsOnly(true);
    }

    @Test
    void theFilesAgreeWithEachOther() throws IOException, ImportException {
        Tsv trace = Tsv.read(unbroken.resolve("chain-1.log"));
        List<jebl.evolution.trees.Tree> trees =
                new NexusImporter(new StringReader(Files.readString(unbroken.resolve("chain-1.trees")))).importTrees();
        assertThat(trees.stream()
                        .map(RootedTree.class::cast)
                        .mapToDouble(tree -> tree.getHeight(tree.getRootNode()))
                        .toArray())
                .containsExactly(trace.column("age(Testudines)"), within(1e-9));
        double mean = (new Sample(trace.column("age(Testudines)")).mean()
                        + new Sample(Tsv.read(unbroken.resolve("chain-2.log")).column("age(Testudines)")).mean())
                / 2;
        Map<String, String> root = Tsv.read(unbroken.resolve("ages.tsv")).named("Testudines");
        assertThat(Tsv.number(root, "mean")).isCloseTo(mean, within(1e-4));
        RootedTree summary =
                (RootedTree) new NexusImporter(new StringReader(Files.readString(unbroken.resolve("summary.tree"))))
                        .importNextTree();
        assertThat(summary.getHeight(summary.getRootNode())).isCloseTo(mean, within(1e-9));
        assertThat((Double) ((Object[]) summary.getRootNode().getAttribute("height_95%_HPD"))[1])
                .isCloseTo(Tsv.number(root, "hpd_high"), within(1e-4));
        Map<String, Object> manifest = Json.read(Files.readString(unbroken.resolve("run.json")));
        assertThat(manifest)
                .containsEntry("format_version", 2)
                .containsEntry("seed", 7)
                .containsEntry("status", "converged");
        assertThat(manifest.get("providers").toString()).contains("org.varve.likelihood.java", "org.varve.models");
        assertThat((List<?>) manifest.get("inputs")).hasSize(4);
    }

    @Test
    void aRunThatIsKilledTwiceEndsWithTheSameDraws() throws Exception {
        Path run = folder.resolve("run");
        Process first = Varve.start(folder, Varve.launcher(), DATE, "--threads", 4, "--out", "run");
        while (first.isAlive() && !Files.exists(run.resolve("run.json"))) {
            Thread.sleep(5);
        }
        assertThat(first.destroyForcibly().waitFor()).isEqualTo(137);
        Process second = Varve.start(folder, Varve.launcher(), "resume", "run");
        while (second.isAlive() && !Files.exists(run.resolve("chain-2.log"))) {
            Thread.sleep(5);
        }
        assertThat(Varve.refusal("resume", run)).contains("Another Varve");
        assertThat(second.destroyForcibly().waitFor()).isEqualTo(137);
        Files.write(run.resolve("snapshot/chain-1.draws"), new byte[13], StandardOpenOption.APPEND);
        Varve.json("resume", Files.move(run, folder.resolve("moved")), "--threads", 3);
        assertSameAsUnbroken(folder.resolve("moved"));
    }

    @Test
    void aRunThatCannotWriteSaysSoAndLosesNothing() throws Exception {
        // A limit on the size of files fails a write part-way, as a full disk does.
        Varve.Outcome full = Varve.execute(
                        folder,
                        "bash",
                        "-c",
                        "ulimit -f 400; exec \"$@\"",
                        "bash",
                        Varve.launcher(),
                        DATE,
                        "--out",
                        "run")
                .expect(1);
        assertThat(full.err()).contains("Cannot write", "varve resume run");
        Varve.json("resume", folder.resolve("run"));
        assertSameAsUnbroken(folder.resolve("run"));
    }

    @Test
    void aRunOutOfTimeIsMarkedAndGoesOn() throws IOException {
        Path run = folder.resolve("run");
        assertThat(Varve.run(DATE, "--max-time", "1ms", "--out", run).expect(3).out())
                .contains("NOT CONVERGED");
        assertThat(run.resolve("summary.tree")).content().contains("NOT CONVERGED");
        assertThat(Tsv.read(run.resolve("ages.tsv")).rows())
                .allMatch(row -> row.get("converged").equals("false"));
        Varve.json("resume", run);
        assertSameAsUnbroken(run);
    }

    /** Without slack, the limit falls in whatever phase this machine has reached, most often the fit. */
    @Test
    void aRunThatIsCutOffAnywhereGoesOn() throws Exception {
        Path run = folder.resolve("run");
        Varve.Outcome cut = Varve.execute(
                        folder,
                        "env",
                        "VARVE_JAVA_OPTS=-Dvarve.slack=0",
                        Varve.launcher(),
                        DATE,
                        "--max-time",
                        "1s",
                        "--out",
                        run)
                .expect(3);
        assertThat(cut.out() + cut.err()).contains("NOT CONVERGED: the time ran out");
        if (Files.exists(run.resolve("run.json"))) {
            Varve.json("resume", run);
        } else {
            Varve.json(DATE, "--out", run);
        }
        assertSameAsUnbroken(run);
    }

    @Test
    void aRunIsExtendedButNeverOverwrittenOrChanged() throws IOException {
        Path table = Files.copy(Varve.example("calibrations.csv"), folder.resolve("fossils.csv"));
        Path run = folder.resolve("run");
        List<Object> date =
                List.of("date", Varve.example("analysis.toml"), "--calibrations", table, "--seed", 1, "--out", run);
        Varve.json(date);
        String before = Files.readString(run.resolve("chain-1.log"));
        assertThat(Varve.refusal(date)).contains("already holds a run");
        assertThat(Varve.refusal("date", Varve.example("analysis.toml"), "--out", folder))
                .contains("not empty");
        Files.writeString(table, Files.readString(table).replace("155.6", "160"));
        assertThat(Varve.refusal("resume", run)).contains("fossils.csv", "has changed");
        Files.delete(table);
        assertThat(Varve.json("resume", run, "--ess", 800).number("lowest_ess")).isGreaterThanOrEqualTo(800);
        assertThat(Files.readString(run.resolve("chain-1.log")))
                .startsWith(before)
                .isNotEqualTo(before);

        byte[] state = Files.readAllBytes(run.resolve("snapshot/state.bin"));
        state[100] ^= 1;
        Files.write(run.resolve("snapshot/state.bin"), state);
        assertThat(Varve.refusal("resume", run)).contains("damaged");
        Files.writeString(
                run.resolve("run.json"),
                Files.readString(run.resolve("run.json")).replace("\"format_version\" : 2", "\"format_version\" : 99"));
        assertThat(Varve.refusal("resume", run)).contains("newer Varve");
    }

    @Test
    void anotherBackendTakesOver() {
        RealDataTest.requireBeagle();
        Varve.json("date", Varve.example("analysis.toml"), "--seed", 1, "--out", folder.resolve("run"));
        assertThat(Varve.json("resume", folder.resolve("run"), "--backend", "beagle", "--ess", 500)
                        .json())
                .containsEntry("backend", "beagle")
                .containsEntry("converged", true);
    }
}
