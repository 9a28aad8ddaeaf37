package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.testkit.Prerequisites;
import org.varve.text.Json;

/** Folders that version 0.1.0 wrote open whole, and go on to the posterior that long runs of that version gave. */
class StoredRunsTest {
    private static final List<String> KINDS = List.of(
            "fixed",
            "clocks",
            "approximate",
            "control-exact",
            "control-hessian",
            "control-tied",
            "free",
            "infer",
            "jump",
            "sensitivity",
            "crossvalidate",
            "checkpoints",
            "evidence-dated",
            "evidence-unrooted",
            "topology");

    /** Some 700 figures are compared, so that chance alone fails one in about 2,500 versions of the sampler. */
    private static final double STANDARD_ERRORS = 5;

    /** The columns that name a table's row, and the one that is compared. */
    private record Figure(List<String> key, String value) {}

    private static final Map<String, Figure> FIGURES = Map.of(
            "ages.tsv", new Figure(List.of("taxa"), "mean"),
            "parameters.tsv", new Figure(List.of("parameter"), "mean"),
            "clades.tsv", new Figure(List.of("taxa"), "probability"),
            "first-records.tsv", new Figure(List.of("clade", "fossil"), "probability"),
            "evidence.tsv", new Figure(List.of("name"), "log_marginal_likelihood"),
            "comparisons.tsv", new Figure(List.of("first", "second"), "two_ln_bf"));

    @TempDir
    Path folder;

    static List<String> kinds() {
        return KINDS;
    }

    static Stream<String> reported() {
        return Stream.concat(KINDS.stream(), Stream.of("priors"));
    }

    static Stream<Arguments> interruptions() {
        return Stream.concat(
                KINDS.stream()
                        .flatMap(kind -> Stream.of(Arguments.of(kind, "warm-up"), Arguments.of(kind, "sampling"))),
                Stream.of(
                        Arguments.of("evidence-dated", "stones"),
                        Arguments.of("evidence-unrooted", "stones"),
                        Arguments.of("topology", "titration")));
    }

    private static Path unpack(String kind, Path target) throws IOException {
        Path archive = Prerequisites.root().resolve("itests/acceptance/src/test/resources/format-1/" + kind + ".zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            for (Path file : Folders.files(zip.getPath("/"))) {
                SafeFiles.replace(
                        target.resolve(file.toString()),
                        Files.readAllBytes(zip.getPath("/").resolve(file)));
            }
        }
        return target;
    }

    private static void resume(String kind, Path run) {
        // Each target is beyond what the finished run reached.
        Varve.json(
                "resume",
                run,
                switch (kind) {
                    case "evidence-dated" -> List.of("--error", 0.08);
                    case "evidence-unrooted" -> List.of("--error", 0.02);
                    default -> List.of("--ess", 400);
                });
    }

    @ParameterizedTest
    @MethodSource("reported")
    void aFinishedRunHasItsWholeReport(String kind) throws IOException {
        Path run = unpack(kind, folder).resolve("finished");
        Varve.json("report", run);
        assertThat(Reports.assertDrawn(run))
                .contains(Files.readAllLines(folder.resolve("expected/report.txt")))
                .doesNotContain("NOT converged", "Note: Dating", "Note: Inferring");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aFinishedRunIsExtendedWithEveryDrawKept(String kind) throws IOException {
        Path before = unpack(kind, folder.resolve("before")).resolve("finished");
        Path run = unpack(kind, folder).resolve("finished");
        resume(kind, run);
        int gained = 0;
        for (Path file : Folders.files(before)) {
            String name = file.getFileName().toString();
            if (name.endsWith(".log")) {
                gained += assertRowsKept(before.resolve(file), run.resolve(file));
            } else if (name.endsWith(".trees")) {
                assertThat(trees(run.resolve(file))).as("%s", file).startsWith(trees(before.resolve(file)));
            } else if (name.equals("stones.tsv")) {
                gained += assertStonesKept(before.resolve(file), run.resolve(file));
            }
        }
        assertThat(gained).as("new draws").isPositive();
        assertPosterior(folder.resolve("expected"), run);
    }

    @ParameterizedTest
    @MethodSource("interruptions")
    void anInterruptedRunResumesOnTheSamePosterior(String kind, String stage) throws IOException {
        Path run = unpack(kind, folder).resolve(stage);
        resume(kind, run);
        assertPosterior(folder.resolve("expected"), run);
        Reports.assertDrawn(run);
    }

    @Test
    void aRunReadsItsFilesAsItBeganOrElseRefuses() throws IOException {
        Path kept = unpack("readings", folder).resolve("kept");
        for (int ess : List.of(200, 600)) {
            assertThat(Varve.json("resume", kept, "--ess", ess).err()).contains("goes on without them");
            Map<?, ?> settings = (Map<?, ?>)
                    Json.read(Files.readString(kept.resolve("run.json"))).get("settings");
            assertThat(List.of(settings.get("sites"), settings.get("tree_prior")))
                    .hasToString("[16, conditional]");
        }
        assertThat(Varve.refusal("resume", folder.resolve("label"))).contains("3 calibrations", "had 2");
    }

    @Test
    void theComparisonTellsAnotherPrior() throws IOException {
        Path inputs = unpack("fixed", folder).resolve("finished/snapshot/inputs");
        List<String> names = List.of("fixed.toml", "gene1.fasta", "gene2.fasta", "tree.nwk", "competing.csv");
        for (String name : names) {
            // The root's maximum goes from 55 to 65.
            String text = Files.readString(inputs.resolve((names.indexOf(name) + 1) + ".txt"));
            Varve.write(folder, name, text.replace("30,55", "30,65"));
        }
        Varve.json(
                "date",
                folder.resolve("fixed.toml"),
                "--set",
                "tree_prior=birth-death",
                "--seed",
                1,
                "--ess",
                400,
                "--out",
                folder.resolve("run"));
        assertThatThrownBy(() -> assertPosterior(folder.resolve("expected"), folder.resolve("run")))
                .hasMessageContaining("to be close to");
    }

    @Test
    void aServerTakesUpItsJobs() throws Exception {
        Path expected = unpack("fixed", folder).resolve("expected");
        Path data = unpack("server", folder.resolve("server/data"));
        for (Path file : Folders.files(data)) {
            if (file.toString().endsWith(".json")) {
                Path json = data.resolve(file);
                Files.writeString(json, Files.readString(json).replace("/study/server", data.toString()));
            }
        }
        String log = Files.readString(data.resolve("jobs/finished/files/results/chain-1.log"));
        try (Server server = new Server(Varve.launcher(), folder.resolve("server"))) {
            assertThat(server.job("finished").at("state")).isEqualTo("done");
            assertThat(server.job("finished").at("result", "converged")).isEqualTo(true);
            assertThat(server.send("GET", "api/jobs/finished/files/results/chain-1.log", "")
                            .out())
                    .isEqualTo(log);
            for (String id : List.of("interrupted", "queued")) {
                Varve.Outcome job = server.ended(id);
                assertThat(job.at("state")).as(job.out()).isEqualTo("done");
                assertPosterior(expected, data.resolve("jobs/" + id + "/files/results"));
            }
        }
    }

    private static String[] trees(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith("tree "))
                .map(StoredRunsTest::withChildrenSorted)
                .toArray(String[]::new);
    }

    /** Which child is written first says nothing of a tree. */
    private static String withChildrenSorted(String newick) {
        Matcher innermost = Pattern.compile("\\(([^()]*)\\)").matcher(newick);
        return !innermost.find()
                ? newick
                : withChildrenSorted(innermost.replaceAll(fork ->
                        Matcher.quoteReplacement(Arrays.stream(fork.group(1).split(",(?![^\\[]*])"))
                                .sorted()
                                .collect(Collectors.joining(" ", "<", ">")))));
    }

    /** Returns how many rows are new. */
    private static int assertRowsKept(Path before, Path after) throws IOException {
        List<Map<String, String>> old = Tsv.read(before).rows();
        List<Map<String, String>> all = Tsv.read(after).rows();
        for (int row = 0; row < old.size(); row++) {
            assertThat(all.get(row)).as("%s", after).containsAllEntriesOf(old.get(row));
        }
        return all.size() - old.size();
    }

    /** Returns how many draws are new. */
    private static int assertStonesKept(Path before, Path after) throws IOException {
        Map<List<String>, Map<String, String>> all = rows(after, List.of("path", "power"));
        int gained = 0;
        for (var stone : rows(before, List.of("path", "power")).entrySet()) {
            assertThat(all).containsKey(stone.getKey());
            int more = (int) (Tsv.number(all.get(stone.getKey()), "draws") - Tsv.number(stone.getValue(), "draws"));
            assertThat(more).as("new draws of %s", stone.getKey()).isNotNegative();
            gained += more;
        }
        return gained;
    }

    private static Map<List<String>, Map<String, String>> rows(Path table, List<String> key) throws IOException {
        return Tsv.read(table).rows().stream()
                .collect(Collectors.toMap(
                        row -> key.stream().map(row::get).toList(), row -> row, (first, later) -> first, HashMap::new));
    }

    private static void assertPosterior(Path expected, Path run) throws IOException {
        List<Path> tables = Folders.files(expected).stream()
                .filter(file -> file.toString().endsWith(".tsv"))
                .toList();
        assertThat(tables).isNotEmpty();
        for (Path table : tables) {
            Figure figure = FIGURES.get(table.getFileName().toString());
            Map<List<String>, Map<String, String>> theirs = rows(expected.resolve(table), figure.key);
            Map<List<String>, Map<String, String>> ours = rows(run.resolve(table), figure.key);
            if (table.endsWith("parameters.tsv")) {
                assertThat(ours.keySet()).as("the model's parameters").isEqualTo(theirs.keySet());
            }
            theirs.forEach((key, row) -> {
                // A run need not have a clade in doubt in its summary tree, nor a rare one at all.
                if (!row.containsKey("taxa")
                        || Tsv.number(row, "probability") > (table.endsWith("ages.tsv") ? 0.9 : 0.05)) {
                    assertThat(ours).as("%s", table).containsKey(key);
                    double error = Math.hypot(standardError(row), standardError(ours.get(key)));
                    assertThat(Tsv.number(ours.get(key), figure.value))
                            .as("%s of %s in %s", figure.value, key, table)
                            .isCloseTo(Tsv.number(row, figure.value), within(STANDARD_ERRORS * error));
                }
            });
        }
    }

    private static double standardError(Map<String, String> row) {
        if (row.containsKey("standard_error")) {
            return Tsv.number(row, "standard_error");
        }
        return Tsv.number(row, "sd") == 0 ? 0 : Tsv.number(row, "sd") / Math.sqrt(Tsv.number(row, "ess"));
    }
}
