package org.varve.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

class ReportLogicTest {
    private static Sheet sheet(String header, String... lines) {
        List<String> columns = List.of(header.split(";", -1));
        return new Sheet(
                "table.tsv",
                columns,
                Arrays.stream(lines)
                        .map(line -> line.split(";", -1))
                        .map(cells -> new Sheet.Row(columns.stream()
                                .collect(Collectors.toMap(column -> column, column -> cells[columns.indexOf(column)]))))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "212.3456, 0.7, 212.3", "212.3456, 1.2, 212", "212.3456, 45, 212", "0.0123456, 0.00004, 0.01235",
        "39.96, 0.3, 40.0", "-749.6248, 0.16, -749.6", "212.3456, 0, 212.3456", "1.23456789012, 1e-12, 1.234568"
    })
    void digitsEndWhereTheErrorBegins(double value, double error, String shown) {
        assertThat(Numbers.within(value, error, 7)).isEqualTo(shown);
    }

    @Test
    void anIntervalsLimitsAreRougherThanItsMean() {
        Sheet.Row row =
                sheet("mean;sd;ess;hpd_low", "100.26;10;400.9;80.37").rows().get(0);
        assertThat(Stream.of("mean", "hpd_low", "ess").map(column -> Digits.of(row, column)))
                .containsExactly("100.3", "80", "400");
    }

    @Test
    void aTableHasNoDigitsOfChanceAndNoEmptyColumnAndLeavesNamesAlone() {
        Map<String, Object> table = HtmlTable.of(
                sheet(
                        "clade;mean;hpd_low;hpd_high;rhat;probability;flagged;note",
                        "1.50;100.05227;90.769815;109.84356;0.99982;0.4667;false;"),
                "Ages",
                "clade",
                "mean",
                "hpd_low",
                "rhat",
                "probability",
                "flagged",
                "note");
        assertThat(table)
                .containsEntry("columns", List.of("clade", "mean", "HPD low", "R-hat", "probability", "flagged"));
        assertThat(Pattern.compile("text=([^}]*)")
                        .matcher(String.valueOf(table.get("rows")))
                        .results()
                        .map(cell -> cell.group(1)))
                .containsExactly("1.50", "100.1", "90.8", "1.000", "0.47", "no");
    }

    @Test
    void aTallTreeRepeatsItsAges() {
        List<Tree.Node> nodes = new ArrayList<>(List.of(new Tree.Node(List.of(), "t0", 1, "", 1)));
        for (int tip = 1; tip < 100; tip++) {
            nodes.add(new Tree.Node(List.of(), "t" + tip, tip, "", 1));
            nodes.add(new Tree.Node(List.of(nodes.size() - 2, nodes.size() - 1), "", 1, "", 1));
        }
        // Before the first tip and the 37th, and below the last.
        assertThat(TreeFigure.chronogram(new Tree(nodes, ""), Map.of(), false)
                        .wide()
                        .split(">50<", -1))
                .hasSize(3 + 1);
    }

    @Test
    void notesThatDifferInNumbersAloneAreMerged() {
        List<String> notes = new ArrayList<>(List.of("RootAge is not used."));
        IntStream.rangeClosed(1, 75).forEach(label -> notes.add("The 2 nodes labelled #" + label + " share one age."));
        assertThat(Notes.merged(notes))
                .containsExactly(
                        "RootAge is not used.",
                        "The 2 nodes labelled #1 share one age. run.json has 74 more notes like this.");
        assertThat(Notes.merged(notes.subList(0, 3))).isEqualTo(notes.subList(0, 3));
    }

    @Test
    void doubtsComeByTheirEffectAndAMaximumAloneHasNoFossil() {
        Sheet calibrations = sheet(
                "clade;density;minimum;specified_q2.5;specified_median;specified_q97.5;effective_median;distance;posterior_mean",
                "root;U(max=4000);100;100;2000;4000;2000;0;90",
                "a;B;10;11;20;30;24;0.2;10.5",
                "b;B;40;41;50;60;50;0;72",
                "c;B;40;48;55;60;55;0;45");
        Sheet ages = sheet("clade;sd;note", "a;1.5;the data added almost nothing", "b;9;");
        assertThat(Doubts.of(calibrations, ages, true, " Myr"))
                .satisfiesExactly(
                        doubt -> assertThat(doubt).contains("older", "for b (by 12 Myr)."),
                        doubt -> assertThat(doubt).contains("the median of a (by 4 Myr)."),
                        doubt -> assertThat(doubt).contains("younger", "for c (by 3 Myr), a (by 0.5 Myr)."),
                        doubt -> assertThat(doubt).contains("almost nothing", "a (SD 1.5 Myr)"));
        assertThat(Doubts.of(calibrations, ages, false, " Myr"))
                .singleElement()
                .asString()
                .contains("effective prior");
    }

    @Test
    void priorsAreListedInFullAndByPartitionOnlyWhereTheyDiffer() {
        Map<String, String> priors = new LinkedHashMap<>();
        priors.put("clock_rate", "uniform(min=0.0001, max=0.0019)");
        priors.put("kappa(a)", "fixed at 2.123456");
        priors.put("alpha(a)", "exponential(mean=1)");
        priors.put("kappa(b)", "gamma(shape=6, rate=2)");
        priors.put("alpha(b)", "exponential(mean=1)");
        assertThat(Methods.priors(Map.of("priors", priors)))
                .containsExactly(
                        "clock rate, uniform(min=0.0001, max=0.0019)",
                        "kappa(a), fixed at 2.123456",
                        "kappa(b), gamma(shape=6, rate=2)",
                        "alpha, exponential(mean=1)");
    }

    /** MCMCTree 4.9j writes ((1, (2, 3) 8 ) 7 , (4, 5) 9 ) 6 for this tree. */
    @Test
    void nodesHaveMcmcTreesNumbers() {
        Function<String, Tree.Node> tip = name -> new Tree.Node(List.of(), name, 1, "", 1);
        BiFunction<Integer, Integer, Tree.Node> fork =
                (left, right) -> new Tree.Node(List.of(left, right), "", 1, "", 1);
        NodeNumbers numbers = new NodeNumbers(new Tree(
                List.of(
                        tip.apply("A"),
                        tip.apply("B"),
                        tip.apply("C"),
                        fork.apply(1, 2),
                        fork.apply(0, 3),
                        tip.apply("D"),
                        tip.apply("E"),
                        fork.apply(5, 6),
                        fork.apply(4, 7)),
                ""));
        assertThat(Stream.of("A,B,C,D,E", "A,B,C", "B,C", "D,E")
                        .map(taxa -> numbers.number(numbers.node(taxa).orElseThrow())))
                .containsExactly(6, 7, 8, 9);
        assertThat(numbers.node("A,B")).isEmpty();
        assertThat(numbers.node("B,C,Fossil")).isEmpty();
    }

    @Test
    void anAxisHoldsItsValuesAndStartsAtZeroIfTheyDo() {
        Axis axis = Axis.holding(DoubleStream.of(0, Double.NaN, 100, Double.POSITIVE_INFINITY), 10, 114);
        assertThat(axis.at(new double[] {0, 100})).containsExactly(new double[] {10, 110}, within(1e-9));
        assertThat(Axis.holding(DoubleStream.of(5, 5), 0, 100).at(5)).isCloseTo(50, within(1e-9));
    }
}
