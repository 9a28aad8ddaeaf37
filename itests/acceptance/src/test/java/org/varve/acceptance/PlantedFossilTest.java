package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sequences simulated on a known time tree, with one fossil put on a node that is far too young for it. */
class PlantedFossilTest {
    private static final String TIMES =
            "((((A:10,B:10):30,C:40):30,(D:25,E:25):45):30,((F:20,G:20):40,(H:35,I:35):25):40);";
    private static final String SOUND = "clade,mrca,min,max\nde,D E,22,28\nfg,F G,18,23\nhi,H I,31,39\nfi,F I,54,66\n";

    @TempDir
    Path folder;

    private Path analysis(String table) {
        return analysis(table, 0.1, 5000);
    }

    private Path analysis(String table, double sigma, int sites) {
        Varve.json(
                "simulate",
                "--tree",
                Varve.write(folder, "times.nwk", TIMES),
                "--rate",
                0.002,
                "--sigma",
                sigma,
                "--sites",
                sites,
                "--seed",
                1,
                "--out",
                folder.resolve("data"));
        Varve.write(folder, "c.csv", table);
        return Varve.write(
                folder,
                "a.toml",
                "alignment='data/alignment.nex'\ntree='times.nwk'\ncalibrations='c.csv'\n[model]\nsubstitution='JC'\n");
    }

    /**
     * The sound fossils' minima are up to 90% of their clades' ages, and the root is at 100. Marshall's minimum is the largest of four
     * estimates of that 90, so the data are sharp enough to give each an SD of about 4.
     */
    @Test
    void crossValidationRanksThePlantedFossilFirst() throws IOException {
        Varve.Outcome outcome = Varve.json(
                "crossvalidate",
                analysis(SOUND + "planted,A B,36,44\n", 0.03, 20_000),
                "--seed",
                1,
                "--out",
                folder.resolve("study"));
        assertThat(outcome.at("leave_one_out", 0, "clade")).isEqualTo("planted");
        assertThat(outcome.number("leave_one_out", 0, "p_younger_than_minimum")).isGreaterThan(0.95);
        assertThat(folder.resolve("study/report.html"))
                .content()
                .contains("second look: planted (younger than its minimum");
        assertThat(outcome.at("rounds", 0, "clade")).isEqualTo("planted");
        assertThat(outcome.at("removals", 0, "removed")).isEqualTo("planted");
        assertThat(Tsv.read(folder.resolve("study/removals.tsv")).rows().get(0))
                .containsOnlyKeys("against", "removed", "s", "s_all_nodes", "converged");
        assertThat(outcome.at("scaling_factors", 4, "too_old")).isEqualTo(true);
        assertThat(outcome.number("marshall", "root_minimum")).isCloseTo(90, within(15.0));
        assertThat(outcome.at("caution")).asString().contains("no evidence");
        assertThat(folder.resolve("study/5-planted/snapshot/fit.bin"))
                .hasSameBinaryContentAs(folder.resolve("study/all/snapshot/fit.bin"));

        Path again = folder.resolve("again");
        Varve.run(
                        "crossvalidate",
                        folder.resolve("a.toml"),
                        "--seed",
                        1,
                        "--max-time",
                        "1ms",
                        "--threads",
                        1,
                        "--out",
                        again)
                .expect(3);
        Varve.json("resume", again);
        Reports.assertDrawn(again, "deviations", "sums-of-squares", "removals", "round-priors", "scaling-factors");
        assertThat(Files.readString(again.resolve("rounds.tsv")))
                .isEqualTo(Files.readString(folder.resolve("study/rounds.tsv")));
    }

    /** Birth-death trees of 8 taxa. Three sound fossils have 60% to 95% of their clades' ages, and a fourth has 150% or is sound too. */
    @ParameterizedTest
    @CsvSource({"true, 40", "false, 20"})
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "it runs 60 studies: give -Dvarve.long")
    void leavingOneOutFlagsPlantedFossilsAndSparesSoundOnes(boolean plants, int studies) throws IOException {
        int found = 0;
        int sound = 0;
        int accused = 0;
        int first = Integer.getInteger("varve.seed", 41);
        for (int seed = first; seed < first + studies; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Path data = folder.resolve("data" + seed);
            Varve.json(
                    "simulate",
                    "--taxa",
                    8,
                    "--root-age",
                    100,
                    "--rate",
                    0.002,
                    "--sigma",
                    0.1,
                    "--clock",
                    "lognormal",
                    "--sites",
                    5000,
                    "--seed",
                    seed,
                    "--out",
                    data);
            Varve.json("trees", "summarize", data.resolve("times.nwk"), "--out", data.resolve("truth"));
            List<Map<String, String>> nodes = Tsv.read(data.resolve("truth/nodes.tsv")).rows().stream()
                    .sorted(Comparator.comparingDouble(node -> Tsv.number(node, "mean")))
                    .toList();
            StringBuilder table = new StringBuilder("clade\ttaxa\tmin\tmax\nroot\t\t90\t110\n");
            for (int rank = 2; rank < 6; rank++) {
                boolean planted = plants && rank == 2;
                // A minimum over the root's maximum would be refused at once.
                double minimum = Math.min(
                        105, Tsv.number(nodes.get(rank), "mean") * (planted ? 1.5 : random.nextDouble(0.6, 0.95)));
                table.append((planted ? "planted" : "sound" + rank) + "\t"
                        + nodes.get(rank).get("taxa") + "\t" + minimum + "\t110\n");
            }
            Path study = folder.resolve("study" + seed);
            Varve.json(
                    "crossvalidate",
                    "--alignment",
                    data.resolve("alignment.nex"),
                    "--tree",
                    data.resolve("times.nwk"),
                    "--calibrations",
                    Varve.write(data, "c.tsv", table.toString()),
                    "--set",
                    "substitution=JC",
                    "--ess",
                    100,
                    "--seed",
                    seed,
                    "--out",
                    study);
            for (Map<String, String> row :
                    Tsv.read(study.resolve("leave-one-out.tsv")).rows()) {
                int flagged = row.get("suspect").equals("true") ? 1 : 0;
                boolean isPlanted = row.get("clade").equals("planted");
                found += isPlanted ? flagged : 0;
                sound += isPlanted ? 0 : 1;
                accused += isPlanted ? 0 : flagged;
            }
        }
        int plantedFossils = plants ? studies : 0;
        System.out.println("Flagged: " + found + " of " + plantedFossils + " planted fossils, " + accused + " of "
                + sound + " sound ones.");
        assertThat(10 * found).isGreaterThanOrEqualTo(9 * plantedFossils);
        assertThat(10 * accused).isLessThanOrEqualTo(sound);
    }

    @Test
    void theCheckpointsPreferTheRightPlacementAndThenBecomeBounds() {
        Varve.Outcome outcome = Varve.json(
                "checkpoints",
                "--checkpoints",
                Varve.write(folder, "checkpoints.csv", SOUND),
                "--analysis",
                analysis("clade,taxa,min,max\nfossil,A B,36,44\n"),
                "--place",
                "fossil=crown,stem,crown A E",
                "--rerun",
                "--seed",
                1,
                "--out",
                folder.resolve("study"));
        assertThat(outcome.at("best")).isEqualTo("fossil=stem");
        assertThat(outcome.number("candidates", 1, "akaike_weight")).isGreaterThan(0.99);
        assertThat(Path.of(outcome.at("final").toString(), "run.json"))
                .content()
                .contains("B(min=22, max=28, left=0, right=0.025)")
                .doesNotContain("lognormal(meanlog=3.2");
    }
}
