package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The checks of the papers, on five living taxa and three fossil tips. */
class TipChecksTest {
    @TempDir
    static Path folder;

    private static Path analysis;
    private static Path alignment;
    private static Path study;
    private static Varve.Outcome compared;

    @BeforeAll
    static void simulateAndDate() {
        Varve.write(folder, "t.nwk", "(((A,B)ab,C)abc,(D,E)de);");
        Varve.write(
                folder, "tips.csv", "taxon,min,max,clade,node\nF,10,12,ab,crown\nG,4,5,ab,crown\nH,30,35,root,stem\n");
        Varve.write(folder, "c.tsv", "clade\tdensity\nroot\tuniform(40, 60)\n");
        analysis = Varve.write(folder, "a.toml", """
                tree = "t.nwk"
                tips = "tips.csv"
                calibrations = "c.tsv"
                model.substitution = "JC"
                model.clock = "strict"
                priors.clock_rate = "gamma(10, 2000)"
                priors.sampling_fraction = 1
                """);
        Varve.json("simulate", analysis, "--sites", 300, "--seed", 1, "--out", folder.resolve("data"));
        alignment = folder.resolve("data/alignment.fasta");
        study = folder.resolve("study");
        compared = Varve.json("fossils", analysis, "--alignment", alignment, "--seed", 1, "--out", study);
    }

    private static double mean(Tsv ages, String variant, String clade) {
        return Tsv.number(
                new Tsv(ages.rows().stream()
                                .filter(row -> row.get("variant").equals(variant))
                                .toList())
                        .named(clade),
                "mean");
    }

    @Test
    void simulatedFossilsHaveAgesAndOnlyTheirOwnKindOfData() throws IOException {
        assertThat(alignment).content().contains(">A").doesNotContain(">F");
        assertThat(Tsv.read(folder.resolve("data/truth.tsv")).rows())
                .filteredOn(row -> row.get("quantity").equals("age(F)"))
                .singleElement()
                .satisfies(row -> assertThat(Tsv.number(row, "value")).isBetween(10.0, 12.0));
        Path morphology = folder.resolve("morphology");
        Varve.json("simulate", analysis, "--set", "substitution=Mkv", "--sites", 30, "--seed", 1, "--out", morphology);
        assertThat(Varve.json(
                                "check",
                                analysis,
                                "--set",
                                "substitution=Mkv",
                                "--alignment",
                                morphology.resolve("alignment.nex"))
                        .number("alignments", 0, "taxa"))
                .isEqualTo(8);
    }

    @Test
    void nodeDatingTakesTheOldestFossilOfEachNodeAndTheRootsMaximum() throws IOException {
        assertThat(compared.at("calibrations"))
                .isEqualTo(List.of(
                        Map.of("clade", "F", "density", "L(min=10, p=0.1, c=1, left=0)"),
                        Map.of("clade", "root", "density", "U(max=59.5, right=0.025)")));
        assertThat(Tsv.read(study.resolve("fossils.tsv")).rows())
                .extracting(row -> row.get("taxa"))
                .containsExactly("A,B", "A,B", "");
        Tsv ages = Tsv.read(study.resolve("sensitivity.tsv"));
        assertThat(mean(ages, "tip dating", "de"))
                .isCloseTo(Tsv.number(Tsv.read(study.resolve("all/ages.tsv")).named("de"), "mean"), within(1e-4));
        assertThat(mean(ages, "node dating", "ab")).isGreaterThan(10);
        assertThat(Reports.assertDrawn(study, "sensitivity")).contains("Ronquist et al. 2012");
        assertThat(Varve.json("resume", study).at("ages")).isEqualTo(compared.at("ages"));
    }

    @Test
    void aFossilCanBeLeftOut() throws IOException {
        Path out = folder.resolve("without");
        Varve.json(
                "sensitivity",
                analysis,
                "--prior-only",
                "--set",
                "without=G",
                "--vary",
                "without=F",
                "--seed",
                1,
                "--out",
                out);
        assertThat(Tsv.read(out.resolve("1-without-F/tips.tsv")).rows())
                .extracting(row -> row.get("taxon"))
                .containsExactly("H");
        Tsv ages = Tsv.read(out.resolve("sensitivity.tsv"));
        assertThat(mean(ages, "without=F", "ab")).isLessThan(mean(ages, "baseline", "ab"));
    }

    @Test
    void priorsShowTheCladesAndTheFossils() throws IOException {
        Path out = folder.resolve("priors");
        Varve.json("priors", analysis, "--seed", 1, "--out", out);
        Tsv rows = Tsv.read(out.resolve("tip-priors.tsv"));
        assertThat(rows.rows())
                .extracting(row -> row.get("name"))
                .containsExactly("root", "the living taxa", "ab", "abc", "de", "F", "G", "H");
        assertThat(Tsv.number(rows.rows().get(2), "effective_q2.5")).isGreaterThan(10);
        assertThat(Tsv.number(rows.rows().get(5), "effective_mean")).isBetween(10.0, 12.0);
        Reports.assertDrawn(out, "tip-priors");
    }

    /** The fossils press the root to the young end of its calibration, until it is reweighted. */
    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void theRootsPriorCanBeMatchedBesideTips() {
        Varve.Outcome outcome = Varve.json(
                "priors", analysis, "--match", "--ess", 2000, "--seed", 1, "--out", folder.resolve("matched"));
        assertThat(outcome.number("calibrations", 0, "distance")).isGreaterThan(0.15);
        assertThat(outcome.number("calibrations", 0, "matched_distance")).isLessThan(0.05);
    }

    /** F puts the split of A and B before 10 Ma, so no node under 8 is older. Nothing but its own calibration puts it near the root. */
    @Test
    void nodeCalibrationsAndRelativeAgesWorkBesideTips() throws IOException {
        String root = "clade,taxa,density\nroot,,\"uniform(40, 60)\"\n";
        Path young = Varve.write(folder, "young.csv", root + "de,D E,\"uniform(1, 8)\"\n");
        assertThat(Varve.refusal("check", analysis, "--calibrations", young, "--set", "older=de>ab"))
                .contains("de older than ab");
        Path old = Varve.write(folder, "old.csv", root + "ab,A B,\"uniform(38, 39)\"\n");
        Path out = folder.resolve("crossed");
        Varve.json("crossvalidate", analysis, "--prior-only", "--calibrations", old, "--seed", 1, "--out", out);
        assertThat(Tsv.read(out.resolve("leave-one-out.tsv")).named("ab")).containsEntry("suspect", "true");
        Reports.assertDrawn(out, "leave-one-out");
        assertThat(Varve.refusal("crossvalidate", analysis, "--prior-only")).contains("without=each");
    }

    /** The stem of (A,B) ends where C joins, whichever fossils lie on it. */
    @Test
    void checkpointsAndCalibrationsSeeTheLivingTaxasNodes() throws IOException {
        Path table =
                Varve.write(folder, "checks.csv", "clade,taxa,node,min,max\nx,A B,stem,10,50\ny,A B C,stem,10,50\n");
        Path out = folder.resolve("scored");
        assertThat(Varve.json("checkpoints", study.resolve("all"), "--checkpoints", table, "--out", out)
                        .err())
                .doesNotContain("no clade");
        Tsv ages = Tsv.read(study.resolve("all/ages.tsv"));
        assertThat(Tsv.read(out.resolve("checkpoints.tsv")).column("age"))
                .containsExactly(
                        new double[] {Tsv.number(ages.named("abc"), "mean"), Tsv.number(ages.ancestor("A", "D"), "mean")
                        },
                        within(1e-3));
        assertThat(Varve.run("calibrations", study.resolve("all")).expect(0).out())
                .hasLineCount(5)
                .contains("\tA,B\tcrown\tST(");
    }

    /** Where the data say nothing, every Bayes factor is 1, although the places' priors differ far more than their counts of trees. */
    @Test
    void aFossilsPlacesHaveNoSupportWithoutData() {
        Path empty = Varve.write(folder, "empty.fasta", ">A\nA\n>B\n-\n>C\n-\n>D\n-\n>E\n-\n");
        Path tips = Varve.write(folder, "free.csv", "taxon,min,max,clade,node\nF,10,12,abc,total\nG,4,5,,\n");
        Varve.Outcome outcome = Varve.json(
                "topology",
                analysis,
                "--alignment",
                empty,
                "--set",
                "tips=" + tips,
                "--query",
                "F",
                "--seed",
                1,
                "--out",
                folder.resolve("places"));
        assertThat((List<?>) outcome.at("placements"))
                .extracting(place -> String.valueOf(((Map<?, ?>) place).get("sister_to")))
                .containsExactlyInAnyOrder("A", "B", "C", "A,B", "A,B,C");
        for (int k = 0; k < 6; k++) {
            assertThat(outcome.number("comparisons", k, "two_ln_bf"))
                    .isCloseTo(0, within(4 * outcome.number("comparisons", k, "standard_error")));
        }
    }
}
