package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

class CheckpointsTest {
    private static final String TABLE = "clade,taxa,node,min,max\nab,A B,,8,12.5\nc,C,stem,15,\n";

    /** The lognormal's median is 10, and the exponential's mean 15. */
    private static final double AT_10_AND_20 =
            -Math.log(10 * Math.log(12.5 / 8) / 3.92 * Math.sqrt(2 * Math.PI)) - Math.log(15) - 20 / 15.0;

    @TempDir
    Path folder;

    private List<Object> command(Object... more) {
        return Stream.concat(
                        Stream.of("checkpoints", "--checkpoints", Varve.write(folder, "checkpoints.csv", TABLE)),
                        Stream.of(more))
                .toList();
    }

    /** The scores of the ages that Pyron 2010 prints, worked from his densities. */
    @Test
    void theGnathostomeScores() {
        Path data = Prerequisites.shared("data/gnathostomes");
        Varve.Outcome outcome = Varve.json(
                "checkpoints",
                "--checkpoints",
                data.resolve("checkpoints.csv"),
                data.resolve("five-constraints.csv"),
                data.resolve("four-constraints.csv"),
                "--k",
                "4,3");
        assertThat(Stream.of("log_likelihood", "aic")
                        .flatMap(key -> Stream.of(0, 1).map(i -> outcome.number("candidates", i, key)))
                        .mapToDouble(Double::doubleValue)
                        .toArray())
                .containsExactly(new double[] {-329.7083, -72.5725, 667.417, 151.145}, within(1e-3));
        assertThat(outcome.number("candidates", 1, "akaike_weight")).isCloseTo(1, within(1e-12));
    }

    @Test
    void everyProgramsTreesGiveTheSameScore() throws IOException {
        String nexus = "#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C;\n%s\nend;\n";
        Varve.write(
                folder,
                "mcmctree/FigTree.tre",
                "#NEXUS\nBEGIN TREES;\n\tUTREE 1 = ((A: 0.1, B: 0.1) [&95%HPD={0.09, 0.11}]: 0.1, C: 0.2) [&95%HPD={0.1, 0.3}];\nEND;\n[Note]");
        try (Writer out = new OutputStreamWriter(
                new GZIPOutputStream(Files.newOutputStream(folder.resolve("beast.trees.gz"))),
                StandardCharsets.UTF_8)) {
            out.write(nexus.formatted(Stream.of(
                                    "((1:1,3:1):98,2:99);",
                                    "((1:9,2:9):9,3:18);",
                                    "((1:10,2:10)[&rate=1]:10,3:20);",
                                    "((1:11,2:11):11,3:22);",
                                    "((1:1")
                            .map("tree t = "::concat)
                            .collect(Collectors.joining("\n")))
                    .replace("\nend;\n", ""));
        }
        Varve.Outcome outcome = Varve.json(command(
                Varve.write(folder, "treepl.tre", "((A:10,B:10):10,C:20):0.0;"),
                Varve.write(folder, "ages.csv", "Clade;Age\nab;10,0\nc;20\n"),
                Varve.write(
                        folder,
                        "mrbayes.t",
                        nexus.formatted("tree gen.0 = [&R] [&clockrate=1.0e-02] ((1:0.1,2:0.1):0.1,3:0.2);")),
                folder.resolve("beast.trees.gz"),
                folder.resolve("mcmctree/FigTree.tre"),
                Varve.write(
                        folder,
                        "mcmctree/mcmc.txt",
                        "Gen\tt_n4\tt_n5\tmu\n1\t9\t8\t1\n10\t0.1\t0.05\t1\n20\t0.2\t0.1\t1\n30\t0.3\t0.15\t1\n"),
                "--time-unit",
                "1,1,1,1,100,100"));
        for (int i = 0; i < 6; i++) {
            assertThat(outcome.number("candidates", i, "log_likelihood"))
                    .as("candidate %d", i)
                    .isCloseTo(AT_10_AND_20, within(1e-9));
            assertThat(outcome.number("candidates", i, "akaike_weight")).isCloseTo(1 / 6.0, within(1e-9));
        }
        assertThat(outcome.number("candidates", 3, "spread", "q2.5")).isLessThan(AT_10_AND_20);
        assertThat(outcome.err()).contains("cut short");
        assertThat(Varve.refusal(command(folder.resolve("mcmctree/FigTree.tre"))))
                .contains("--time-unit");
        assertThat(Varve.refusal(command(Varve.write(folder, "phylogram.nwk", "((A:1,B:2):1,C:5);"))))
                .contains("not dated");
    }

    @Test
    void aWinnerThatContradictsAMinimumIsSaidTo() {
        Varve.Outcome outcome = Varve.run(command(
                        Varve.write(folder, "young.nwk", "((A:10,B:10):1,C:11);"),
                        Varve.write(folder, "old.nwk", "((A:10,B:10):10,C:20);")))
                .expect(0);
        assertThat(outcome.out()).contains("young.nwk, BUT it contradicts a fossil minimum", "Within two units");
    }

    @Test
    void runFoldersGiveTheirKAndTheirCalibratedNodes() {
        List<String> trees = List.of(
                "((A,B),(C,D))'uniform(29, 31)';", "((A,B)'uniform(9, 11)',(C,D)'uniform(19, 21)')'uniform(29, 31)';");
        for (int i = 0; i < 2; i++) {
            Varve.json(
                    "date",
                    "--tree",
                    Varve.write(folder, i + ".nwk", trees.get(i)),
                    "--prior-only",
                    "--set",
                    "tree_prior=flat",
                    "--ess",
                    3000,
                    "--seed",
                    1,
                    "--out",
                    folder.resolve("run" + i));
        }
        Varve.Outcome outcome =
                Varve.json(command(folder.resolve("run0"), folder.resolve("run1")), "--out", folder.resolve("scores"));
        assertThat(Reports.assertDrawn(folder.resolve("scores"), "checkpoints", "checkpoint-scores"))
                .contains("no fair test");
        assertThat(List.of(outcome.at("candidates", 0, "k"), outcome.at("candidates", 1, "k")))
                .containsExactly(0, 2);
        assertThat(outcome.number("candidates", 1, "log_likelihood")).isCloseTo(AT_10_AND_20, within(0.02));
        assertThat(outcome.at("verdict")).asString().contains("no fair checkpoint for it: ab, c (stem)");
    }
}
