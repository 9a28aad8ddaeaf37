package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void badUsageGetsASuggestion() {
        assertThat(Varve.refusal("dtae")).contains("'date'");
        assertThat(Varve.refusal("date", "--prior-onl")).contains("--prior-only");
        assertThat(Varve.refusal("date")).contains("No analysis");
        assertThat(Varve.refusal("date", Varve.example("analysis.toml"), "--max-time", "2"))
                .contains("--max-time", "2h");
        assertThat(Varve.refusal("date", Varve.example("analysis.toml"), "--backend", "beagel"))
                .contains("'beagle'");
        assertThat(Varve.refusal("date", Varve.example("analysis.tom"))).contains("'analysis.toml'");
        assertThat(Varve.refusal("resume", folder)).contains("no run");
    }

    @Test
    void densitiesAreEvaluatedAndListed() {
        Varve.Outcome outcome = Varve.json("density", "L(1)", "--at", "1.5,-1", "--quantiles", "0.025");
        assertThat(outcome.number("log_density", 0)).isCloseTo(-0.686840, within(1e-6));
        assertThat(outcome.at("log_density", 1)).isNull();
        assertThat(outcome.number("quantiles", 0)).isCloseTo(1, within(1e-12));
        assertThat(outcome.json()).containsEntry("mean", null);
        assertThat(Varve.run("density", "--list").expect(0).out())
                .contains("lognormal(", "S2N(", "cladeage(", "mixture(");
    }

    @Test
    void withoutBeagleAutoWorksAndAskingForItIsAClearError() throws Exception {
        List<Object> check = List.of(
                "env",
                "VARVE_JAVA_OPTS=-Djava.library.path=" + folder,
                Varve.launcher(),
                "check",
                Varve.example("analysis.toml"));
        assertThat(Varve.execute(folder, check, "--json").expect(0).json()).containsEntry("backend", "java");
        assertThat(Varve.execute(folder, check, "--backend", "beagle").expect(2).err())
                .contains("libhmsbeagle1v5");
    }

    @Test
    void beaglesResourcesAreListedAndChosen() {
        Varve.Outcome listed = Varve.json("providers", "LikelihoodBackend");
        int count = ((List<?>) listed.at("resources")).size();
        Prerequisites.require(count > 0, "BEAGLE");
        assertThat(listed.at("resources", 0, "resource")).asString().contains("CPU");
        assertThat(Varve.json(
                                "check",
                                Varve.example("analysis.toml"),
                                "--backend",
                                listed.at("resources", 0, "backend"))
                        .json())
                .containsEntry("backend", "beagle");
        assertThat(Varve.refusal("check", Varve.example("analysis.toml"), "--backend", "beagle:" + count))
                .contains("no resource", "varve providers");
    }

    @Test
    void narrowerVectorsGiveTheSameLikelihood() throws Exception {
        Path data = folder.resolve("data");
        Varve.json(
                "simulate",
                "--taxa",
                400,
                "--root-age",
                100,
                "--rate",
                0.02,
                "--sites",
                300,
                "--seed",
                1,
                "--out",
                data);
        List<Object> words = List.of(
                "likelihood",
                "--alignment",
                data.resolve("alignment.nex"),
                "--tree",
                data.resolve("lengths.nwk"),
                "--model",
                "HKY{3}+G5{0.5}",
                "--json");
        assertThat(Varve.execute(folder, "env", "VARVE_JAVA_OPTS=-XX:MaxVectorSize=16", Varve.launcher(), words)
                        .expect(0)
                        .number("log_likelihood"))
                .isEqualTo(Varve.run(words).number("log_likelihood"));
    }

    @Test
    void runsWithoutAFolderGetANewOneEach() throws Exception {
        for (int run = 1; run <= 2; run++) {
            Varve.execute(folder, Varve.launcher(), "date", Varve.example("analysis.toml"), "--prior-only")
                    .expect(0);
            assertThat(folder.resolve("varve-runs/turtles-" + run + "/ages.tsv"))
                    .exists();
        }
    }

    @Test
    void theExamplesSequencesAreWhatItsReadmeSaysTheyAre() {
        assertThat(Varve.example("simulated.nex")).content().contains("Simulated by Varve with the seed 2015");
        Varve.Outcome truth = Varve.json(
                "simulate",
                Varve.example("simulation.toml"),
                "--sites",
                3000,
                "--seed",
                2015,
                "--out",
                folder.resolve("again"));
        assertThat(truth.number("truth", "age(Testudines)")).isGreaterThan(155.6);
        assertThat(truth.json()).containsEntry("taxa", 23).containsEntry("sites", 3000);
    }

    @Test
    void simulatedProteinsOnADrawnTreeAreDatedBack() throws IOException {
        Path data = folder.resolve("data");
        Varve.json(
                "simulate",
                "--taxa",
                8,
                "--root-age",
                100,
                "--rate",
                0.003,
                "--model",
                "LG+G4{0.7}",
                "--sites",
                600,
                "--seed",
                1,
                "--out",
                data);
        Varve.Outcome run = Varve.json(
                "date",
                "--alignment",
                data.resolve("alignment.fasta"),
                "--tree",
                data.resolve("times.nwk"),
                "--calibrations",
                Varve.write(folder, "c.csv", "clade,min,max\nroot,99,101\n"),
                "--set",
                "clock=strict",
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        Map<String, Map<String, String>> found = Tsv.read(folder.resolve("run/parameters.tsv")).rows().stream()
                .collect(Collectors.toMap(row -> row.get("parameter"), row -> row));
        Map.of("clock_rate", 0.003, "alpha", 0.7)
                .forEach((name, truth) -> assertThat(Tsv.number(found.get(name), "mean"))
                        .isCloseTo(truth, within(3.5 * Tsv.number(found.get(name), "sd"))));
        assertThat(Tsv.number(found.get("clock_rate"), "sd")).isLessThan(0.0005);
        assertThat(run.json()).containsEntry("converged", true);
    }

    @Test
    void aLargeTreeWithLittleDataIsDated() {
        Path data = folder.resolve("data");
        Varve.json(
                "simulate",
                "--taxa",
                150,
                "--root-age",
                100,
                "--rate",
                0.003,
                "--sites",
                200,
                "--seed",
                1,
                "--out",
                data);
        Varve.Outcome run = Varve.json(
                "date",
                "--alignment",
                data.resolve("alignment.nex"),
                "--tree",
                data.resolve("times.nwk"),
                "--calibrations",
                Varve.write(folder, "c.csv", "clade,min,max\nroot,99,101\n"),
                "--set",
                "clock=strict",
                "--set",
                "substitution=JC",
                "--ess",
                50,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        assertThat(run.at("parameters", 4, "parameter")).isEqualTo("clock_rate");
        assertThat(run.number("parameters", 4, "mean"))
                .isCloseTo(0.003, within(3.5 * run.number("parameters", 4, "sd")));
    }
}
