package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.testkit.Prerequisites;

/** The report of a run with fossil tips, the manual's chapter on them, and imports of real analyses. */
class TipDatingTest {
    private static final String LONG = "a long validation: give -Dvarve.long";

    @TempDir
    Path folder;

    private Path dateImport(Path file) {
        Varve.Outcome imported = Varve.json("import", file, "--out", folder.resolve("imported"));
        Varve.json("date", imported.at("analysis"), "--seed", 1, "--out", folder.resolve("run"));
        return folder.resolve("run");
    }

    @Test
    void theExampleIsValid() {
        assertThat(Varve.run("check", Prerequisites.root().resolve("examples/fossils/analysis.toml"))
                        .expect(0)
                        .out())
                .contains("Mkv+G4", "fossil_proportion");
    }

    @Test
    void theReportDrawsTheFossilsAndSaysHowTheyWereUsed() {
        Varve.write(folder, "m.tnt", "xread 4 4\nA 0010\nB 0011\nC 1120\n<X> 00?1\n;\nccode + 2;");
        Varve.write(folder, "tips.csv", "taxon,min,max\n<X>,4,6\nY,8,8\n");
        Path analysis = Varve.write(folder, "a.toml", """
                alignment = "m.tnt"
                tips = "tips.csv"
                constraints = "clade(A B '<X>' Y)"
                [model]
                clock = "strict"
                epochs = [7]
                condition = "living"
                [priors]
                origin = "uniform(15, 20)"
                fossil_proportion = 0.2
                turnover = 0.1
                """);
        Path run = folder.resolve("run");
        Varve.json("date", analysis, "--seed", 1, "--ess", 50, "--out", run);
        assertThat(Reports.assertDrawn(run, "chronogram", "living", "fossils", "attachments", "rates"))
                .contains(
                        "from 4 morphological characters under the Mkv+G4 model (Lewis 2001)",
                        "and 1 was ordered",
                        "were 2 of the tips; the ages of 1 were estimated",
                        "conditioned on its origin and on leaving a living sample, and its rates could shift at the ages 7.",
                        "A fossil that is probably an ancestor",
                        "&lt;X&gt;")
                .doesNotContain("<X>");
    }

    @Test
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = LONG)
    void theChaptersCommandsRunAndFindTheTruth() throws Exception {
        ManualTest.runChapter("tip-dating.md", folder);
        Map<String, String> pair =
                Tsv.read(folder.resolve("fossil-run/ages.tsv")).ancestor("living_C", "living_D");
        assertThat(4.96).isBetween(Tsv.number(pair, "hpd_low"), Tsv.number(pair, "hpd_high"));
    }

    /**
     * The means and errors pool two chains of 15 million steps of MrBayes 3.2.7a, mended as docs/validation.md says. As released, it makes
     * fossils ancestors too often, and the living bears too young.
     */
    @ParameterizedTest
    @CsvSource({
        "fossils-only, _0, 13.51, 0.064, 10.76, 0.081, 1.459, 0.019",
        "total-evidence, '', 22.37, 0.48, 11.51, 0.23, 1.022, 0.021"
    })
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = LONG)
    void theBearsImportedFromMrBayesHaveItsAges(ArgumentsAccessor expected) throws IOException {
        Tsv ages = living(dateImport(Prerequisites.shared("data/bears/" + expected.getString(0) + "/mrbayes.nex")));
        String suffix = expected.getString(1);
        List<String> others = List.of("Ailuropoda_melanoleuca", "Tremarctos_ornatus", "Ursus_maritimus");
        for (int k = 0; k < others.size(); k++) {
            Map<String, String> ours = ages.ancestor(others.get(k) + suffix, "Ursus_arctos" + suffix);
            assertThat(Tsv.number(ours, "mean"))
                    .as(others.get(k))
                    .isCloseTo(
                            expected.getDouble(2 + 2 * k),
                            within(4 * Math.hypot(error(ours), expected.getDouble(3 + 2 * k))));
        }
    }

    /** The tutorial gives no error. Its living bears are 13.30 Myr old (11.28 to 15.93), and its Ursinae 5.93 (3.44 to 9.21). */
    @Test
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = LONG)
    void theBearsImportedFromBeastHaveTheTutorialsAges() throws IOException {
        Tsv ages = living(dateImport(Prerequisites.shared("data/bears/fossils-only/beast.xml")));
        Map<String, String> bears = ages.ancestor("Ailuropoda_melanoleuca_0", "Ursus_arctos_0");
        Map<String, String> ursinae =
                ages.ancestor("Melursus_ursinus_0", "Ursus_arctos_0", "Helarctos_malayanus_0", "Ursus_americanus_0");
        assertThat(Tsv.number(bears, "mean")).isCloseTo(13.30, within(0.3 * Tsv.number(bears, "sd")));
        assertThat(Tsv.number(ursinae, "mean")).isCloseTo(5.93, within(0.3 * Tsv.number(ursinae, "sd")));
    }

    private static Tsv living(Path run) throws IOException {
        return new Tsv(Tsv.read(run.resolve("ages.tsv")).rows().stream()
                .filter(row -> !row.get("tree").equals("all"))
                .toList());
    }

    private static double error(Map<String, String> row) {
        return Tsv.number(row, "sd") / Math.sqrt(Tsv.number(row, "ess"));
    }
}
