package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.Uniformity;
import org.varve.text.Numbers;

class PriorsTest {
    private static final String NESTED =
            "clade,mrca,min,max\nroot,,40,100\nmiddle,A C,25,80\ninner,A B,10,60\nside,E F,5,90\n";

    @TempDir
    Path folder;

    /** Expected values from an independent computation on a 0.01 Myr grid. */
    @Test
    void theTurtlesEffectivePriors() throws IOException {
        Varve.Outcome outcome = Varve.json("priors", Prerequisites.shared("data/turtles/analysis.toml"));
        List<Map<String, String>> expected = Tsv.read(Prerequisites.shared("data/turtles/expected-prior.tsv"))
                .rows();
        for (int i = 0; i < expected.size(); i++) {
            assertThat(outcome.at("calibrations", i, "clade"))
                    .isEqualTo(expected.get(i).get("clade"));
            for (String figure : List.of("mean", "sd", "q2.5", "q97.5")) {
                assertThat(outcome.number("calibrations", i, "effective", figure))
                        .as("%s of %s", figure, expected.get(i))
                        .isCloseTo(Tsv.number(expected.get(i), figure), within(0.1));
            }
        }
        assertThat(outcome.json()).containsEntry("method", "message passing");
    }

    @Test
    void overlappingBoundsHaveTheirExactMeansAndDateSaysThatTheyDiffer() throws IOException {
        Path control = Prerequisites.shared("cases/overlapping-nested-bounds/mcmctree.ctl");
        Varve.Outcome outcome = Varve.json("priors", control);
        assertThat(outcome.number("calibrations", 0, "effective", "mean")).isCloseTo(0.22619, within(1e-5));
        assertThat(outcome.number("calibrations", 1, "effective", "mean")).isCloseTo(0.37381, within(1e-5));
        assertThat(outcome.number("calibrations", 0, "specified", "mean")).isCloseTo(0.25, within(1e-12));
        assertThat(outcome.at("calibrations", 1, "flag")).asString().contains("older", "Alpha+Beta");
        assertThat(Varve.run("date", control, "--out", folder.resolve("run"))
                        .expect(0)
                        .out())
                .contains("The effective prior differs from the specified one for Alpha+Beta, root");
        assertThat(Tsv.number(Tsv.read(folder.resolve("run/ages.tsv")).named("root"), "prior_mean"))
                .isCloseTo(0.37381, within(1e-5));
    }

    @Test
    void sampledPriorsStopAtTheTimeLimit() {
        Varve.Outcome outcome = Varve.run(
                        "priors",
                        Prerequisites.shared("data/tetrapods/free.toml"),
                        "--ess",
                        1_000_000,
                        "--max-time",
                        "1s")
                .expect(3);
        assertThat(outcome.err()).contains("the time ran out", "--max-time");
    }

    /** Two sequences are the same, so their split is far younger than the prior has it. That is news only of a clade that was given. */
    @Test
    void aCladeThatTheSequencesFoundIsNoConflictWithThePrior() {
        Varve.smallAnalysis(folder);
        String twin = "ACGTACGTACGTAAAA".repeat(1000);
        Varve.write(
                folder,
                "a.fasta",
                ">A\n" + twin + "\n>B\n" + twin + "\n>C\n" + "ACGTACGAACTTAACC".repeat(1000) + "\n>D\n"
                        + "ACCTACGAACTTAAAC".repeat(1000) + "\n");
        Varve.write(folder, "c.csv", "clade,min,max\nroot,10,20\n");
        String free = "alignment = 'a.fasta'\ncalibrations = 'c.csv'\nmodel.clock = 'strict'\nrun.seed = 1\n";
        Function<String, String> date = text -> Varve.run(
                        "date", Varve.write(folder, "a.toml", text), "--out", folder.resolve("run" + text.length()))
                .expect(0)
                .out();
        assertThat(date.apply(free + "tree = 't.nwk'\n")).containsPattern("far outside their effective priors.*A\\+B");
        assertThat(date.apply(free)).doesNotContain("far outside");
    }

    @Test
    void aRunSaysWhereTheDataAddedNothing() throws IOException {
        String common = "ACGT".repeat(200);
        Varve.write(
                folder,
                "a.fasta",
                ">A\n" + common + "AAAA\n>B\n" + common + "AAAC\n>C\n"
                        + common.replaceAll("(ACGT){4}", "ACGTACGTACGTAAAT") + "AAAA\n");
        Varve.json(
                "date",
                "--alignment",
                folder.resolve("a.fasta"),
                "--tree",
                Varve.write(folder, "t.nwk", "((A,B),C)'uniform(99, 101)';"),
                "--set",
                "clock=strict",
                "--set",
                "substitution=JC",
                "--ess",
                1000,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        assertThat(Tsv.read(folder.resolve("run/ages.tsv")).rows())
                .extracting(row -> row.get("note"))
                .containsExactly("the data added almost nothing", "");
    }

    private Varve.Outcome match(String table, String treePrior) {
        Varve.write(folder, "t.nwk", "((((A,B),C),D),((E,F),(G,H)));");
        Varve.write(folder, "c.csv", table);
        return Varve.json(
                "priors",
                Varve.write(folder, "a.toml", "tree='t.nwk'\ncalibrations='c.csv'\n"),
                "--set",
                "tree_prior=" + treePrior,
                "--match",
                "--ess",
                5000,
                "--seed",
                1,
                "--out",
                folder.resolve("matched"));
    }

    @Test
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*")
    void soHasOneUnderTheConditionalPrior() throws IOException {
        aSampledRunOfTheMatchedAnalysisHasTheSpecifiedPriors("conditional(0.01, 0.01, 0)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"birth-death", "multiplicative(0.05, 0.02, 0.5)"})
    void aSampledRunOfTheMatchedAnalysisHasTheSpecifiedPriors(String treePrior) throws IOException {
        Varve.Outcome outcome = match(NESTED, treePrior);
        assertThat(IntStream.range(0, 4)
                        .mapToDouble(i -> outcome.number("calibrations", i, "distance"))
                        .max()
                        .orElseThrow())
                .isGreaterThan(0.1);
        // Under the conditional prior, the slowest node takes some twenty draws for each effective one, and the others
        // far fewer.
        Varve.json(
                "date",
                outcome.at("analysis"),
                "--prior-only",
                "--ess",
                treePrior.startsWith("conditional") ? 6000 : 30_000,
                "--seed",
                1,
                "--out",
                folder.resolve("run"));
        List<Tsv> traces =
                List.of(Tsv.read(folder.resolve("run/chain-1.log")), Tsv.read(folder.resolve("run/chain-2.log")));
        for (String line : NESTED.lines().skip(1).toList()) {
            String[] cells = line.split(",", -1);
            double min = Double.parseDouble(cells[2]);
            double height = 0.975 / (Double.parseDouble(cells[3]) - min);
            // The CDF of a hard minimum and a soft maximum.
            DoubleUnaryOperator cdf = age -> height * (age - min) < 0.975
                    ? height * (age - min)
                    : 1 - 0.025 * Math.exp((0.975 - height * (age - min)) / 0.025);
            double distance = Uniformity.distance(traces.stream()
                    .flatMapToDouble(trace -> Arrays.stream(trace.column("age(" + cells[0] + ")")))
                    .map(cdf)
                    .toArray());
            System.out.println("Matched under " + treePrior + ": " + cells[0] + " is at the distance "
                    + Numbers.fixed(distance, 4));
            assertThat(distance).as(cells[0]).isLessThan(0.02);
        }
        assertThat(outcome.json()).containsEntry("matched", true);
    }

    @Test
    void whereNoMatchExistsThePairIsNamedAndTheCompromiseRuns() {
        Varve.Outcome outcome = match(NESTED.replace("10,60", "25,80"), "yule");
        assertThat(outcome.json())
                .containsEntry("matched", false)
                .containsEntry("conflicts", List.of(List.of("inner", "middle")));
        assertThat(outcome.number("calibrations", 2, "matched_distance"))
                .isLessThan(outcome.number("calibrations", 2, "distance") / 2);
        assertThat(outcome.number("calibrations", 3, "matched_distance")).isLessThan(0.01);
        Varve.json("date", outcome.at("analysis"), "--prior-only", "--out", folder.resolve("run"));
    }

    @Test
    void aControlFileIsMatchedAndStillDatedWithItsSequences() {
        Varve.Outcome outcome = Varve.json(
                "priors",
                Prerequisites.shared("data/apes/mcmctree.ctl"),
                "--match",
                "--ess",
                2000,
                "--seed",
                1,
                "--out",
                folder.resolve("matched"));
        Varve.Outcome check = Varve.json("check", outcome.at("analysis"));
        assertThat(check.json()).containsEntry("clocks", 3).containsEntry("likelihood", "exact");
        assertThat(check.at("calibrations", 2, "density")).asString().startsWith("reweighted(1: U(max=1");
    }
}
