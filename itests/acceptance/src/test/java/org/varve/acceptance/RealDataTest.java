package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.testkit.Prerequisites;

/** Real data against other programs' results, which the reference material credits. */
class RealDataTest {
    @TempDir
    Path folder;

    static void requireBeagle() {
        Varve.Outcome probe = Varve.run("check", Varve.example("analysis.toml"), "--backend", "beagle");
        Prerequisites.require(probe.status() == 0, "BEAGLE");
    }

    private Tsv date(Object... words) throws IOException {
        Varve.json("date", List.of(words), "--ess", 2000, "--seed", 1, "--out", folder.resolve("run"));
        Tsv ages = Tsv.read(folder.resolve("run/ages.tsv"));
        assertThat(Arrays.stream(ages.column("ess")).min().orElseThrow()).isGreaterThanOrEqualTo(2000);
        return ages;
    }

    /** Expected values from IQ-TREE 2.0.7 and phangorn. */
    @ParameterizedTest
    @ValueSource(strings = {"java", "beagle"})
    void theFishesLikelihoods(String backend) {
        if (backend.equals("beagle")) {
            requireBeagle();
        }
        Map.of(
                        "JC",
                        -69804.4671,
                        "HKY{5}+F{0.24,0.28,0.27,0.21}+G4{0.3}",
                        -60792.2685,
                        "GTR{1.5,4,1.1,0.9,6}+F{0.24,0.28,0.27,0.21}+I{0.4}+G4{0.8}",
                        -60639.8613)
                .forEach((model, expected) -> {
                    Varve.Outcome outcome = Varve.json(
                            "likelihood",
                            "--alignment",
                            Prerequisites.shared("data/fishes/alignment.nex"),
                            "--tree",
                            Prerequisites.shared("data/fishes/branch-lengths.nwk"),
                            "--model",
                            model,
                            "--backend",
                            backend);
                    assertThat(outcome.number("log_likelihood")).isCloseTo(expected, within(1e-3));
                    assertThat(outcome.json())
                            .containsAllEntriesOf(Map.of("backend", backend, "taxa", 24, "sites", 8577));
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fishes", "apes"})
    void controlFilesGiveMcmcTreesAges(String data) throws IOException {
        date(Prerequisites.shared("data/" + data + "/mcmctree.ctl"))
                .assertAgrees(Tsv.read(Prerequisites.shared("data/" + data + "/expected-mcmctree.tsv")));
    }

    @Test
    void beagleGivesTheSamePosterior() throws IOException {
        requireBeagle();
        date(Prerequisites.shared("data/apes/mcmctree.ctl"), "--backend", "beagle")
                .assertAgrees(Tsv.read(Prerequisites.shared("data/apes/expected-mcmctree.tsv")));
    }

    @Test
    void pamlsHessianGivesMcmcTreesAgesWhateverTheTreesOrder() throws IOException {
        Path fishes = Prerequisites.shared("data/fishes");
        // The outgroup comes first here, so no branch is in the place that it has in in.BV.
        String tree = Files.readString(fishes.resolve("calibrated.trees"))
                .replace(",Regalecus_Glesne", "")
                .replaceFirst("\\(", "(Regalecus_Glesne,");
        Varve.write(folder, "calibrated.trees", tree);
        Path control = Varve.write(
                folder,
                "m.ctl",
                Files.readString(fishes.resolve("mcmctree.ctl"))
                        .replace("usedata = 1", "usedata = 2 '" + fishes.resolve("in.BV") + "'"));
        date(control).assertAgrees(Tsv.read(fishes.resolve("expected-mcmctree.tsv")));
    }

    @Test
    void theFittedApproximationIsCloseAndSaysHowClose() throws IOException {
        date(Prerequisites.shared("data/fishes/mcmctree.ctl"), "--approximate")
                .assertAgrees(Tsv.read(Prerequisites.shared("data/fishes/expected-mcmctree.tsv")));
        Varve.Outcome again = Varve.json("resume", folder.resolve("run"));
        assertThat(again.number("approximation", "draws_checked")).isEqualTo(200);
        assertThat(again.number("approximation", "sd_error")).isBetween(0.01, 1.0);
    }

    @Test
    void theTurtlesEffectivePrior() throws IOException {
        date(Prerequisites.shared("data/turtles/analysis.toml"), "--prior-only")
                .assertAgrees(Tsv.read(Prerequisites.shared("data/turtles/expected-prior.tsv")));
    }

    /** Matschiner et al. 2020. Their partitions were not deposited, so the means are expected within 4 Myr. */
    @Test
    void theCichlidTimeline() throws IOException {
        Varve.json(
                "date",
                Prerequisites.shared("data/cichlids/analysis.toml"),
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        Tsv ages = Tsv.read(folder.resolve("run/ages.tsv"));
        Map.of("orylat", 87.3, "etrcan", 76.2, "ptyoli", 68.7, "ampcit", 62.1)
                .forEach((taxon, published) -> assertThat(Tsv.number(ages.ancestor("orenil", taxon), "mean"))
                        .as(taxon)
                        .isCloseTo(published, within(4.0)));
        assertThat(Tsv.number(
                        Tsv.read(folder.resolve("run/first-records.tsv")).named("tetraodontiformes (stem)"),
                        "probability"))
                .isGreaterThan(0.95);
    }
}
