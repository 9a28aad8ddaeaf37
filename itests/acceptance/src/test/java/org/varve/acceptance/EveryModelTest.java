package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.runs.RunRecord;

/** The commands that build on runs, with the topology free and with RJ. */
class EveryModelTest {
    @TempDir
    Path folder;

    private Path analysis;

    /** Without its tree, the small analysis keeps its calibrated clade. */
    private void write(String model) throws IOException {
        analysis = Varve.smallAnalysis(folder);
        String text = Files.readString(analysis) + "model.clock = 'strict'\nmodel.tree_prior = 'yule'\n";
        Varve.write(
                folder,
                "a.toml",
                model.equals("free") ? text.replace("tree = 't.nwk'\n", "") : text.replace("'JC'", "'RJ'"));
    }

    /** A row's mean is that of a plain run of the same analysis, within 4.5 errors of their difference. */
    private void assertIsPlainRun(double mean, String clade, Object... settings) throws IOException {
        Path plain = Files.createTempDirectory(folder, "plain");
        Varve.json("date", analysis, List.of(settings), "--seed", 2, "--out", plain);
        Tsv ages = Tsv.read(plain.resolve("ages.tsv"));
        Map<String, String> row = clade.equals("root") ? ages.rows().get(0) : ages.ancestor(clade.split(" ", -1));
        assertThat(mean).isCloseTo(Tsv.number(row, "mean"), within(4.5 * Tsv.number(row, "sd") * Math.sqrt(2.0 / 200)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"free", "RJ"})
    void sensitivityComparesTheRowsOfPlainRuns(String model) throws IOException {
        write(model);
        Path study = folder.resolve("study");
        Varve.json(
                "sensitivity",
                analysis,
                "--vary",
                "without=ab",
                "--vary",
                "tree=" + Varve.write(folder, "u.nwk", "(((A,B),C),D);"),
                "--out",
                study);
        List<Map<String, String>> rows =
                Tsv.read(study.resolve("sensitivity.tsv")).rows();
        assertThat(rows.stream()
                        .filter(row -> row.get("variant").equals("baseline"))
                        .map(row -> row.get("clade") + " " + row.get("mean")))
                .containsExactlyElementsOf(Tsv.read(study.resolve("all/ages.tsv")).rows().stream()
                        .map(row -> row.get("clade") + " " + row.get("mean"))
                        .toList());
        Tsv without = new Tsv(rows.stream()
                .filter(row -> row.get("variant").equals("without=ab"))
                .toList());
        assertIsPlainRun(Tsv.number(without.named("ab"), "mean"), "A B", "--set", "without=ab");
        assertThat(rows)
                .filteredOn(row -> row.get("variant").startsWith("tree="))
                .extracting(row -> row.get("clade"))
                .contains("root", "ab");
        Reports.assertDrawn(study, "sensitivity");
    }

    @ParameterizedTest
    @ValueSource(strings = {"free", "RJ"})
    void crossValidationsRoundsArePlainRuns(String model) throws IOException {
        write(model);
        Varve.write(
                folder,
                "c.csv",
                "clade,taxa,mrca,node,min,max\nroot,,,,10,20\nab,A B,,,2,9\nc,C,,stem,3,15\nbd,,B D,,4,19\n");
        Path study = folder.resolve("study");
        Varve.json("crossvalidate", analysis, "--out", study);
        Tsv round = new Tsv(Tsv.read(study.resolve("round-ages.tsv")).rows().stream()
                .filter(row -> row.get("round").equals("root"))
                .toList());
        assertIsPlainRun(
                Tsv.number(round.named("ab"), "mean"),
                "A B",
                "--set",
                "only=root",
                "--set",
                "priors.time_scale=" + ((Map<?, ?>) RunRecord.manifest(study).get("settings")).get("time_scale"));
        assertIsPlainRun(
                Tsv.number(Tsv.read(study.resolve("leave-one-out.tsv")).named("ab"), "mean"),
                "A B",
                "--set",
                "without=ab");
        // A common ancestor that is the root in some trees lends the root its maximum only if it is the root in all.
        assertThat(study.resolve("2-ab/calibrations.tsv"))
                .content()
                .contains(model.equals("free") ? "U(max=20" : "U(max=19");
        Reports.assertDrawn(study, "leave-one-out", "deviations", "scaling-factors");
    }

    @ParameterizedTest
    @ValueSource(strings = {"free", "RJ"})
    void checkpointsScoreEachPlacement(String model) throws IOException {
        write(model);
        Varve.write(folder, "c.csv", "clade,taxa,min,max\nroot,,10,20\nab,A B,2,15\n");
        Path study = folder.resolve("study");
        Varve.Outcome outcome = Varve.json(
                "checkpoints",
                "--analysis",
                analysis,
                "--checkpoints",
                Varve.write(folder, "k.csv", "clade,mrca,min,max\ncd,C D,3,14\n"),
                "--place",
                "ab=crown,stem",
                "--rerun",
                "--out",
                study);
        assertThat(List.of(outcome.at("candidates", 0, "k"), outcome.at("candidates", 1, "k")))
                .containsOnly(1);
        assertIsPlainRun(outcome.number("candidates", 0, "checkpoints", 0, "age"), "C D");
        assertThat(Path.of(outcome.at("final").toString(), "calibrations.tsv"))
                .content()
                .contains("cd\t");
    }

    @Test
    void simulationDrawsTopologiesFromThePrior() throws IOException {
        write("free");
        Varve.write(folder, "c.csv", "clade,min,max\nroot,10,20\n");
        int balanced = 0;
        int runs = 45;
        for (int seed = 0; seed < runs; seed++) {
            Path data = folder.resolve("data" + seed);
            Varve.json("simulate", analysis, "--set", "substitution=RJ", "--seed", seed, "--out", data);
            balanced += Files.readString(data.resolve("times.nwk")).matches("(?s)\\(\\([^()]*\\)[^()]*\\(.*") ? 1 : 0;
        }
        // Of the 18 ranked histories of four taxa, 6 are balanced.
        assertThat(balanced).isCloseTo(runs / 3, within((int) (3.3 * Math.sqrt(runs * 2.0 / 9))));
        assertThat(folder.resolve("data0/truth.tsv")).content().contains("rate_classes", "age(root)");

        Varve.Outcome unrooted =
                Varve.json("simulate", analysis, "--set", "clock=none", "--out", folder.resolve("unrooted"));
        assertThat(unrooted.at("files")).asString().contains("lengths.nwk").doesNotContain("times.nwk");
    }

    /** The matched analysis, sampled without its sequences, has the specified quartiles, and is not said to differ from them. */
    @Test
    void priorsAreMatchedOverTopologies() throws IOException {
        write("free");
        Varve.write(folder, "c.csv", "clade,taxa,density\nroot,,\"uniform(10, 20)\"\nab,A B,\"uniform(2, 16)\"\n");
        Path matched = folder.resolve("matched");
        Varve.Outcome outcome = Varve.json("priors", analysis, "--match", "--out", matched);
        assertThat(outcome.number("calibrations", 1, "distance")).isGreaterThan(0.1);
        assertThat(outcome.at("matched")).isEqualTo(true);
        assertThat(Reports.assertDrawn(matched, "priors")).contains("found by sampling");

        Path run = folder.resolve("run");
        assertThat(Varve.run("date", matched.resolve("analysis.toml"), "--prior-only", "--ess", 2000, "--out", run)
                        .expect(0)
                        .out())
                .doesNotContain("differs from the specified")
                .containsPattern(" 9 +ab\\n");
        Tsv ages = Tsv.read(run.resolve("ages.tsv"));
        assertThat(Tsv.number(ages.named("ab"), "probability")).isEqualTo(1);
        assertThat(Tsv.number(ages.named("ab"), "mean")).isCloseTo(9, within(0.5));
        assertThat(Tsv.number(ages.named("root"), "mean")).isCloseTo(15, within(0.36));
        assertThat(Tsv.read(run.resolve("clades.tsv")).rows()).hasSizeGreaterThan(3);
    }

    @Test
    void aStudyPassesOnWhyItsRunsDidNotConverge() throws IOException {
        write("free");
        Path study = folder.resolve("study");
        Varve.Outcome outcome = Varve.run(
                        "sensitivity",
                        analysis,
                        "--vary",
                        "without=ab",
                        "--ess",
                        1_000_000,
                        "--max-time",
                        "1s",
                        "--out",
                        study)
                .expect(3);
        String reason = ((List<?>)
                        ((Map<?, ?>) RunRecord.manifest(study.resolve("all")).get("result")).get("unmet"))
                .get(0)
                .toString();
        assertThat(outcome.out()).contains("NOT CONVERGED: in baseline, ", reason);
        assertThat(RunRecord.manifest(study)).containsEntry("status", "not converged");
        assertThat(study.resolve("report.html"))
                .content()
                .contains("NOT converged", reason)
                .doesNotContain("moves");
        assertThat(Tsv.read(study.resolve("sensitivity.tsv")).rows())
                .allMatch(row -> row.get("converged").equals("false"));
    }

    @Test
    void aStudyPassesOnItsRunsPeaksAndKeepsTheFilesOwnOmissions() throws IOException {
        write("RJ");
        Varve.write(
                folder, "c.csv", "clade,taxa,min,max,weight\nroot,,10,11,1\nroot,,30,33,1\nab,A B,2,9,\ncd,C D,2,9,\n");
        Varve.write(folder, "a.toml", "without = ['cd']\n" + Files.readString(analysis));
        Path study = folder.resolve("study");
        Varve.Outcome outcome =
                Varve.json("sensitivity", analysis, "--prior-only", "--vary", "without=ab", "--out", study);
        assertThat(outcome.at("findings")).asString().contains("In without=ab: ", "peaks");
        assertThat(Tsv.read(study.resolve("1-without-ab/calibrations.tsv")).rows())
                .extracting(row -> row.get("clade"))
                .containsExactly("root");
    }
}
