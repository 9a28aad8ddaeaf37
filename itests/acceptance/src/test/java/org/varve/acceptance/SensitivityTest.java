package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensitivityTest {
    @TempDir
    Path folder;

    private Path analysis() {
        Varve.write(folder, "t.nwk", "((A,B),C);");
        Varve.write(
                folder,
                "c.tsv",
                "clade\ttaxa\tdensity\tweight\nroot\t\tuniform(99.9, 100.1)\nab\tA B\tuniform(10, 20)\t3\nab\tA B\tuniform(50, 60)\t1\n");
        return Varve.write(folder, "a.toml", "tree='t.nwk'\ncalibrations='c.tsv'\n[model]\ntree_prior='flat'\n");
    }

    @Test
    void leavingFossilsOutGivesTheirExactPriorsAndTheStudyResumes() throws IOException {
        Path study = folder.resolve("study");
        Varve.json(
                "sensitivity",
                analysis(),
                "--prior-only",
                "--vary",
                "without=ab#1,ab#2,ab",
                "--vary",
                "tree_prior=flat",
                "--seed",
                1,
                "--out",
                study);
        Varve.json("resume", study, "--ess", 3000);
        List<Map<String, String>> rows = Tsv.read(study.resolve("sensitivity.tsv")).rows().stream()
                .filter(row -> row.get("clade").equals("ab"))
                .toList();
        assertThat(rows)
                .extracting(row -> row.get("variant"))
                .containsExactly("baseline", "without=ab#1", "without=ab#2", "without=ab", "tree_prior=flat");
        double[] expected = {25, 55, 15, 50, 25};
        for (int i = 0; i < expected.length; i++) {
            assertThat(Tsv.number(rows.get(i), "mean"))
                    .isCloseTo(expected[i], within(4 * Tsv.number(rows.get(i), "sd") / Math.sqrt(3000)));
        }
        // Without data, each fossil is the first record as often as its weight says.
        assertThat(Tsv.read(study.resolve("all/first-records.tsv")).column("probability"))
                .containsExactly(new double[] {0.75, 0.25}, within(4 * 0.44 / Math.sqrt(3000)));
    }

    @Test
    void ratesAreScaledAndOtherTopologiesAreMatchedByTheirClades() {
        Varve.write(folder, "t.nwk", "((A,B),(C,D));");
        Varve.write(folder, "c.csv", "clade,taxa,fossil_min,fossil_max\na,A,45,46\n");
        Path analysis = Varve.write(
                folder,
                "a.toml",
                "tree='t.nwk'\ncalibrations='c.csv'\n[cladeage]\ndiversification=0.05\nturnover=0\nsampling=[0.01, 0.02]\n");
        Path other = Varve.write(folder, "other.nwk", "((A,C),(B,D));");
        Varve.Outcome outcome = Varve.run(
                        "sensitivity",
                        analysis,
                        "--prior-only",
                        "--vary",
                        "sampling=x10",
                        "--vary",
                        "tree=" + other,
                        "--seed",
                        1,
                        "--out",
                        folder.resolve("study"))
                .expect(0);
        assertThat(folder.resolve("study/1-sampling-x10/run.json")).content().contains("sampling=0.1..0.2");
        assertThat(outcome.out().lines().filter(line -> line.contains("not in this tree")))
                .singleElement()
                .asString()
                .startsWith("C+D");
    }

    @Test
    void leavingEachOutKeepsTheRootThatTheTreePriorNeeds() {
        Varve.Outcome outcome = Varve.json(
                "sensitivity", analysis(), "--prior-only", "--vary", "without=each", "--out", folder.resolve("study"));
        assertThat((List<?>) outcome.at("variants")).hasSize(2);
        assertThat(outcome.at("variants", 1, "variant")).isEqualTo("without=ab");
    }

    @Test
    void aFaultyVariantIsRefusedBeforeAnyRun() {
        assertThat(Varve.refusal(
                        "sensitivity",
                        analysis(),
                        "--prior-only",
                        "--vary",
                        "without=ab,ba",
                        "--out",
                        folder.resolve("study")))
                .contains("without=ba", "'ab'");
        assertThat(folder.resolve("study")).doesNotExist();
    }
}
