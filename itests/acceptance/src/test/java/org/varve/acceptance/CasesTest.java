package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jebl.evolution.io.ImportException;
import jebl.evolution.io.NexusImporter;
import jebl.evolution.taxa.Taxon;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.testkit.Prerequisites;

/** The small inputs that break other programs. Expected values are those of each case's EXPECT.txt. */
class CasesTest {
    @TempDir
    Path folder;

    private static Path of(String file) {
        return Prerequisites.shared("cases/" + file);
    }

    private String refusal(Object... words) {
        String message = Varve.refusal("date", List.of(words), "--out", folder.resolve("run"));
        assertThat(folder.resolve("run")).doesNotExist();
        return message;
    }

    private Path rootBounds() {
        return Varve.write(folder, "root.csv", "clade,min,max\nroot,10,20\n");
    }

    @ParameterizedTest
    @CsvSource({
        "interleaved-charsets, 30, -126.4216",
        "quoted-names, 24, -89.7443",
        "very-long-line, 100032, -377398.1629"
    })
    void awkwardNexusFilesGiveTheirLikelihood(String name, int sites, double expected) {
        Varve.Outcome outcome = Varve.json(
                "likelihood", "--alignment", of(name + "/aln.nex"), "--tree", of(name + "/tree.nwk"), "--model", "JC");
        assertThat(outcome.number("log_likelihood")).isCloseTo(expected, within(1e-4));
        assertThat(outcome.json()).containsEntry("taxa", 4).containsEntry("sites", sites);
    }

    @Test
    void charsetsBecomePartitions() {
        Varve.Outcome outcome = Varve.json(
                "check",
                "--alignment",
                of("interleaved-charsets/aln.nex"),
                "--tree",
                of("interleaved-charsets/tree.nwk"),
                "--calibrations",
                rootBounds(),
                "--set",
                "partitions=charsets");
        assertThat(outcome.at("alignments", 0, "charsets")).isEqualTo(Map.of("12s", 6, "pos12", 16, "pos3", 8));
        assertThat(outcome.at("alignments", 0, "taxsets", "pair")).isEqualTo(List.of("Gamma", "Delta"));
        assertThat(outcome.number("partitions", 1, "sites")).isEqualTo(16);
    }

    @Test
    void quotedNamesReadBackInFigTreesReader() throws IOException, ImportException {
        Varve.json(
                "date",
                "--alignment",
                of("quoted-names/aln.nex"),
                "--tree",
                of("quoted-names/tree.nwk"),
                "--calibrations",
                rootBounds(),
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        for (String file : List.of("summary.tree", "chain-1.trees")) {
            assertThat(new NexusImporter(new StringReader(
                                    Files.readString(folder.resolve("run").resolve(file))))
                            .importTrees()
                            .get(0)
                            .getTaxa())
                    .extracting(Taxon::getName)
                    .containsExactlyInAnyOrder(
                            "Emys sp. [voucher 12]", "Emys cf. orba (north)", "Hill's turtle", "Chelus-2");
        }
        Varve.json(
                "likelihood",
                "--alignment",
                of("quoted-names/aln.nex"),
                "--tree",
                folder.resolve("run/summary.tree"),
                "--model",
                "JC");
    }

    @Test
    void anIllegalCharacterIsNamed() {
        assertThat(refusal("--alignment", of("illegal-character/aln.fasta"), "--calibrations", rootBounds()))
                .contains("aln.fasta, line 6", "'J' is not a DNA code", "Gamma", "site 11");
    }

    @Test
    void aMisspeltCladeMemberGetsASuggestion() {
        assertThat(refusal(
                        "--alignment",
                        of("misspelt-clade-member/aln.fasta"),
                        "--calibrations",
                        of("misspelt-clade-member/calibrations.tsv")))
                .contains("line 2", "'inner'", "'Beta_minr'", "not in the alignment", "'Beta_minor'");
    }

    @Test
    void anUnboundedRootIsExplained() {
        assertThat(refusal(of("no-header-no-root-max/mcmctree.ctl")))
                .contains("Nothing bounds the root's age from above", "RootAge");
    }

    @Test
    void reversedBoundsAreNotSwapped() {
        assertThat(refusal(of("reversed-bounds/mcmctree.ctl")))
                .contains("tree.nwk, line 2", "{Alpha,Beta}", "minimum 0.35 exceeds the maximum 0.2", "'>0.2<0.35'");
    }

    @Test
    void aPolytomyInAFixedTopologyIsNamed() {
        assertThat(Varve.refusal(
                        "crossvalidate",
                        "--tree",
                        of("polytomy-start-tree/start.nwk"),
                        "--calibrations",
                        rootBounds(),
                        "--prior-only"))
                .contains("polytomy", "{Alpha,Beta,Gamma}");
    }

    @Test
    void oneTaxonHasAStemAndNoCrown() throws IOException {
        Path table = of("offset-stem-single-taxon/calibrations.tsv");
        Path tree = of("offset-stem-single-taxon/tree.nwk");
        Varve.Outcome outcome = Varve.json("check", "--tree", tree, "--calibrations", table);
        Map.of("mean", 68.3729, "median", 67.3891, "q2.5", 62.7732, "q97.5", 79.6875)
                .forEach((key, expected) ->
                        assertThat(outcome.number("calibrations", 0, key)).isCloseTo(expected, within(1e-4)));
        assertThat(refusal(
                        "--tree",
                        tree,
                        "--calibrations",
                        Varve.write(folder, "crown.tsv", Files.readString(table).replace("stem", "crown")),
                        "--prior-only"))
                .contains("line 2", "'stem'");
        Varve.json(
                "date",
                "--tree",
                tree,
                "--calibrations",
                table,
                "--prior-only",
                "--set",
                "tree_prior=flat",
                "--seed",
                1,
                "--ess",
                5000,
                "--out",
                folder.resolve("run"));
        assertThat(Tsv.number(Tsv.read(folder.resolve("run/ages.tsv")).named("fossil (stem)"), "mean"))
                .isCloseTo(68.3729, within(0.25));
    }

    @Test
    void overlappingNestedBoundsHaveTheirExactMeans() {
        Varve.Outcome outcome = Varve.json(
                "date",
                of("overlapping-nested-bounds/mcmctree.ctl"),
                "--seed",
                1,
                "--ess",
                10_000,
                "--out",
                folder.resolve("run"));
        // Each SD is below 0.08, so four standard errors are 0.0032.
        assertThat(outcome.number("ages", 0, "mean")).isCloseTo(0.37381, within(0.0032));
        assertThat(outcome.number("ages", 1, "mean")).isCloseTo(0.22619, within(0.0032));
    }
}
