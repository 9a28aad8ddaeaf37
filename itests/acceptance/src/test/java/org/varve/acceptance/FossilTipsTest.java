package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.testkit.Prerequisites;

/** Whole runs with fossils and dated sequences as tips. */
class FossilTipsTest {
    @TempDir
    Path folder;

    /** MCMCTree 4.9j gave these means for the root and for two young nodes, in 60,000 steps. */
    @Test
    void datedSequencesHaveMcmcTreesAges() throws IOException {
        Varve.json(
                "date",
                Prerequisites.shared("data/hiv2/mcmctree.ctl"),
                "--ess",
                400,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        Tsv ages = Tsv.read(folder.resolve("run/ages.tsv"));
        Map.of("SL92eSM1992 SL2h1993", 0.8909, "SL92fSM1992 SL92aSM1992", 0.0982, "D194h1987 UC2h1988", 0.1737)
                .forEach((taxa, theirs) -> {
                    Map<String, String> ours = ages.ancestor(taxa.split(" "));
                    assertThat(Tsv.number(ours, "mean"))
                            .as(taxa)
                            .isCloseTo(theirs, within(0.2 * Tsv.number(ours, "sd")));
                });
        assertThat(Tsv.read(folder.resolve("run/tips.tsv")).column("mean"))
                .contains(0.13)
                .doesNotContain(0);
    }

    private Path run(String tips, String settings) {
        Varve.write(folder, "t.nwk", "((A,B)ab,C);");
        Varve.write(folder, "tips.csv", tips);
        Path analysis = Varve.write(folder, "a.toml", """
                tips = "tips.csv"
                priors.origin = "uniform(30, 40)"
                priors.diversification = 0.05
                priors.turnover = 0.2
                priors.fossil_proportion = 0.9
                """ + settings);
        Varve.json("date", analysis, "--prior-only", "--seed", 1, "--out", folder.resolve("run"));
        return folder.resolve("run");
    }

    @Test
    void theResultsHaveTheLivingCladesTheSitesAndTheAncestors() throws IOException {
        Path run = run(
                "taxon,min,max,clade,node,site\nF,2,4,ab,crown,s\nG,,,C,stem,s\nH,20,21,root,stem,\n",
                "tree = 't.nwk'");
        Tsv ages = Tsv.read(run.resolve("ages.tsv"));
        assertThat(ages.rows())
                .filteredOn(row -> !row.get("tree").equals("all"))
                .extracting(row -> row.get("taxa"))
                .containsExactlyInAnyOrder("A,B,C", "A,B");
        assertThat(ages.named("ab")).containsEntry("taxa", "A,B");
        Tsv tips = Tsv.read(run.resolve("tips.tsv"));
        assertThat(tips.column("mean")[0]).isEqualTo(tips.column("mean")[1]).isBetween(2.0, 4.0);
        assertThat(Tsv.read(run.resolve("attachments.tsv")).rows())
                .extracting(row -> row.get("taxon") + " " + row.get("taxa"))
                .containsExactlyInAnyOrder("F A", "F B", "G C", "H A,B,C");
        // G, the fifth taxon, is nearly always an ancestor of C.
        assertThat(tips.column("ancestor")[1]).isGreaterThan(0.5);
        assertThat(run.resolve("summary.tree")).content().containsPattern("[(,]5\\[[^]]*ancestor=[^]]*]:0\\.0[,)]");
        assertThat(Tsv.read(run.resolve("rates.tsv")).column("mean"))
                .containsExactly(new double[] {0.0625, 0.0125, 0.1125, 0.05}, within(1e-6));
    }

    @Test
    void anExtinctCladeKeepsItsAgesFromToday() throws IOException {
        Path run = run("taxon,min,max\nF,20,21\nG,22,23\nH,18,18\nI,25,26\n", "");
        assertThat(Tsv.number(Tsv.read(run.resolve("ages.tsv")).named("root"), "mean"))
                .isBetween(25.0, 40.0);
        assertThat(Tsv.read(run.resolve("tips.tsv")).column("mean"))
                .containsExactly(new double[] {20.5, 22.5, 18, 25.5}, within(0.2));
        assertThat(run.resolve("living.tree")).doesNotExist();
    }

    /**
     * From 8 million steps of MrBayes 3.2.7a with the two faults that docs/validation.md names taken out. Its errors are under 0.02, and so are
     * this run's. As released, it gives 0.77, 0.78, 0.69 and 0.67.
     */
    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void theBearsHaveTheAncestorsOfAMendedMrBayes() throws IOException {
        Varve.json(
                "date",
                Prerequisites.shared("data/bears/fossils-only/analysis.toml"),
                "--ess",
                500,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        Map<String, Double> theirs = Map.of(
                "Agriarctos_spp_5.0",
                0.570,
                "Ailurarctos_lufengensis_7.7",
                0.596,
                "Ballusia_elmensis_14.0",
                0.509,
                "Ursavus_primaevus_14.4",
                0.487);
        assertThat(Tsv.read(folder.resolve("run/tips.tsv")).rows())
                .filteredOn(row -> theirs.containsKey(row.get("taxon")))
                .hasSize(4)
                .allSatisfy(row ->
                        assertThat(Tsv.number(row, "ancestor")).isCloseTo(theirs.get(row.get("taxon")), within(0.08)));
    }

    /** The expected figures are from one rough chain of MrBayes, whose ancestors are too many under igr: see docs/validation.md. */
    @ParameterizedTest
    @CsvSource({"fossils-only, model.clock=igr", "total-evidence, partitions.morphology.substitution=Mkv{mrbayes}+G4"})
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void theBearsHaveMrBayessAges(String study, String setting) throws IOException {
        Path data = Prerequisites.shared("data/bears/" + study);
        Varve.json(
                "date", data.resolve("analysis.toml"), "--set", setting, "--seed", 1, "--out", folder.resolve("run"));
        Tsv ages = new Tsv(Tsv.read(folder.resolve("run/ages.tsv")).rows().stream()
                .filter(row -> !row.get("tree").equals("all"))
                .toList());
        for (Map<String, String> theirs :
                Tsv.read(data.resolve("expected-mrbayes.tsv")).rows()) {
            assertThat(Tsv.number(ages.ancestor(theirs.get("taxon_a"), theirs.get("taxon_b")), "mean"))
                    .isCloseTo(Tsv.number(theirs, "mean"), within(0.5 * Tsv.number(theirs, "sd")));
        }
    }
}
