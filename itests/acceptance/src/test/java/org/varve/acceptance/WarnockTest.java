package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The findings of Warnock et al. 2015, on the example with their calibrations. */
class WarnockTest {
    private static final String THEIR_PRIOR = "tree_prior=conditional(0.01, 0.01, 0)";

    @TempDir
    Path folder;

    @Test
    void agesRiseWithTheCauchysLocationAndScale() throws IOException {
        List<String> rows = Files.readAllLines(Varve.example("calibrations.csv"));
        List<String> tables = new ArrayList<>();
        for (String shape : List.of("0.1, 0.1", "0.5, 0.1", "0.5, 2")) {
            String table = rows.stream()
                    .skip(1)
                    .map(row -> row.split(",", -1))
                    .map(cells -> cells[0] + "\t" + cells[1] + "\t"
                            + (cells[0].equals("Testudines")
                                    ? "B(155.6, 251.4, 0, 0.025)"
                                    : "L(" + cells[2] + ", " + shape + ", 0)"))
                    .collect(Collectors.joining("\n", "clade\tmrca\tdensity\n", "\n"));
            tables.add(Varve.write(folder, tables.size() + ".tsv", table).toString());
        }
        Varve.json(
                "sensitivity",
                Varve.example("analysis.toml"),
                "--set",
                THEIR_PRIOR,
                "--vary",
                "calibrations=" + String.join(",", tables),
                "--seed",
                1,
                "--out",
                folder.resolve("study"));
        List<Map<String, String>> ages =
                Tsv.read(folder.resolve("study/sensitivity.tsv")).rows();
        double[] totals = tables.stream()
                .mapToDouble(table -> ages.stream()
                                .filter(row -> row.get("variant").endsWith(table))
                                .mapToDouble(row -> Tsv.number(row, "mean"))
                                .sum()
                        / 22)
                .toArray();
        System.out.println(
                "The mean node age under Cauchy (p, c) = (0.1, 0.1), (0.5, 0.1), (0.5, 2): " + Arrays.toString(totals));
        assertThat(totals[1] - totals[0]).isGreaterThan(1);
        assertThat(totals[2] - totals[1]).isGreaterThan(1);
    }

    @Test
    void roundsHaveOtherPriorsThanTheJointRunAndMaximaCollapseSs() throws IOException {
        Varve.Outcome outcome = Varve.json(
                "crossvalidate",
                Varve.example("analysis.toml"),
                "--set",
                THEIR_PRIOR,
                "--seed",
                1,
                "--out",
                folder.resolve("study"));
        List<Map<String, String>> rounds =
                Tsv.read(folder.resolve("study/rounds.tsv")).rows();
        long differing = rounds.stream()
                .filter(row -> Math.abs(Tsv.number(row, "round_prior_mean") - Tsv.number(row, "joint_prior_mean"))
                        > 0.25 * Tsv.number(row, "joint_prior_sd"))
                .count();
        System.out.println("Cross-validation: s = " + outcome.at("s") + ", and " + differing
                + " rounds have another effective prior.");
        assertThat(rounds).hasSize(22);
        assertThat(differing).isGreaterThan(11);
        assertThat(outcome.number("s", "bounds")).isLessThan(outcome.number("s", "minima") / 10);
        assertSameAsTheirSecondFigure(
                rounds,
                Tsv.read(folder.resolve("study/removals.tsv")).rows(),
                Tsv.read(folder.resolve("study/round-ages.tsv")).rows());
    }

    /** Their Figure 2: every mean deviation from the minima is positive, and removals raise s against minima and lower it against bounds. */
    private static void assertSameAsTheirSecondFigure(
            List<Map<String, String>> rounds, List<Map<String, String>> removals, List<Map<String, String>> ages) {
        Function<String, double[]> curve = against -> removals.stream()
                .filter(row -> row.get("against").equals(against))
                .mapToDouble(row -> Tsv.number(row, "s_all_nodes"))
                .toArray();
        assertThat(curve.apply("minima")).isSorted();
        // Their curve too wavers at its end, where s is near 0.
        assertThat(Arrays.copyOf(curve.apply("bounds"), 12)).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(rounds).allMatch(row -> Tsv.number(row, "mean_d_minima") > 0);
        // Both forms of s follow from the other tables.
        String first = removals.get(0).get("removed");
        assertThat(Tsv.number(removals.get(0), "s_all_nodes"))
                .isCloseTo(
                        rounds.stream()
                                        .skip(1)
                                        .mapToDouble(row -> Tsv.number(row, "ss_minima"))
                                        .sum()
                                / (21 * 20),
                        withinPercentage(0.01));
        assertThat(Tsv.number(removals.get(0), "s"))
                .isCloseTo(
                        ages.stream()
                                        .filter(row ->
                                                new HashSet<>(List.of(first, row.get("round"), row.get("clade"))).size()
                                                        == 3)
                                        .mapToDouble(row ->
                                                Math.pow(Tsv.number(row, "mean") - Tsv.number(row, "minimum"), 2))
                                        .sum()
                                / (21 * 20),
                        withinPercentage(0.01));
    }
}
