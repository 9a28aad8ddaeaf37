package org.varve.dating;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.command.Report;
import org.varve.dating.folder.Results;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.NodeAge;
import org.varve.runs.RunRecord;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** What a run tells its user when it ends. */
record RunReport(Map<String, Object> data, String text, boolean converged) {
    /** A larger tree's table is shown for its calibrated nodes alone. */
    private static final int MOST_ROWS = 40;

    /** The figures that run.json keeps. */
    static Map<String, Object> diagnostics(StagedRun.Outcome outcome, Results results) {
        Draws.Verdict verdict = outcome.verdict();
        Map<String, Object> figures = Json.object(
                "converged",
                outcome.converged(),
                "warm_up_finished",
                !outcome.stage().isWarmUp(),
                "draws",
                outcome.draws().count(),
                "iterations_per_draw",
                outcome.stage().thinning(),
                "lowest_ess",
                verdict.ess(),
                "slowest",
                verdict.slowest(),
                "highest_rhat",
                verdict.rhat(),
                "acceptance",
                outcome.acceptance());
        if (results.tables.containsKey("clades")) {
            figures.put("split_difference", verdict.splitDifference());
        }
        results.approximation.ifPresent(error -> figures.put("approximation", error.figures()));
        return figures;
    }

    static RunReport of(
            String timeUnit, boolean priorOnly, RunSettings settings, StagedRun.Outcome outcome, Results results) {
        Map<String, Object> data = Json.object("seed", settings.seed(), "backend", settings.backendName());
        data.putAll(diagnostics(outcome, results));
        data.putAll(results.tables);
        Draws.Verdict verdict = outcome.verdict();
        boolean splits = results.tables.containsKey("clades");
        String figures = "lowest ESS " + (long) verdict.ess() + " (" + verdict.slowest() + "), highest R-hat "
                + Numbers.fixed(verdict.rhat(), 3) + ", "
                + (splits
                        ? "clade frequencies " + Numbers.fixed(verdict.splitDifference(), 3) + " apart on average, "
                        : "")
                + outcome.draws().count() + " draws from " + settings.chains() + " chains, seed " + settings.seed()
                + ".";
        String text = Stream.of(
                        results.nodes.isEmpty() ? "" : ages(timeUnit, priorOnly, results.nodes),
                        results.comparison.text(),
                        splits ? clades(results.table("clades")) : "",
                        results.table("first_records").isEmpty()
                                ? ""
                                : "The probability that each competing fossil is its clade's first record:\n"
                                        + TextTable.of(
                                                        results.table("first_records"),
                                                        List.of(
                                                                "clade",
                                                                "fossil",
                                                                "minimum_age",
                                                                "weight",
                                                                "probability"),
                                                        3)
                                                .aligned(),
                        results.approximation.map(error -> error.text() + "\n").orElse(""),
                        outcome.converged()
                                ? "Converged: " + figures
                                : "NOT CONVERGED: the time ran out"
                                        + (outcome.stage().isWarmUp() ? " during warm-up" : "") + ", with " + figures)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n"));
        return new RunReport(data, text, outcome.converged());
    }

    /** The report of a command that is this run and no more. */
    Report withFolder(RunRecord record) {
        Map<String, Object> all = Json.object("folder", record.folder().toString());
        all.putAll(data);
        return new Report(
                all,
                text
                        + (converged
                                ? ""
                                : "\nDo not rely on these figures. Go on with: varve resume " + record.shownFolder())
                        + "\nResults are in " + record.shownFolder() + "\n",
                converged);
    }

    private static String ages(String timeUnit, boolean priorOnly, List<NodeAge> nodes) {
        boolean all = nodes.size() <= MOST_ROWS;
        TextTable table = new TextTable("mean", "95% HPD", "ESS", "prior", "specified", "clade");
        for (NodeAge node : nodes) {
            Estimate age = node.estimate();
            if (all || node.named()) {
                table.add(
                        Numbers.rounded(age.mean(), 4),
                        Numbers.rounded(age.hpd().min(), 4) + " to "
                                + Numbers.rounded(age.hpd().max(), 4),
                        Long.toString((long) age.mixing().ess()),
                        node.prior()
                                .map(prior -> Numbers.rounded(prior.mean(), 4))
                                .orElse(""),
                        node.calibrations().stream()
                                .map(calibration ->
                                        Numbers.rounded(calibration.density().mean(), 4))
                                .collect(Collectors.joining("; ")),
                        node.label());
            }
        }
        return (priorOnly ? "Prior" : "Posterior") + " ages" + (all ? "" : " of the named nodes") + ", in "
                + (timeUnit.isEmpty() ? "the control file's unit" : timeUnit)
                + ", beside the means of the effective and the specified priors:\n" + table.aligned();
    }

    private static String clades(List<Map<String, Object>> rows) {
        ToDoubleFunction<Map<String, Object>> probability = row -> (Double) requireNonNull(row.get("probability"));
        TextTable doubtful = new TextTable("probability", "error", "taxa");
        List<Map<String, Object>> shown = rows.stream()
                .filter(row -> probability.applyAsDouble(row) < 0.95 && probability.applyAsDouble(row) > 0.05)
                .limit(MOST_ROWS)
                .toList();
        shown.forEach(row -> doubtful.add(
                Numbers.fixed(probability.applyAsDouble(row), 3),
                Numbers.fixed((Double) requireNonNull(row.get("standard_error")), 3),
                Spelling.list(List.of(String.valueOf(row.get("taxa")).split(",", -1)))));
        return "Clades with a probability of 0.95 or more: "
                + rows.stream()
                        .filter(row -> probability.applyAsDouble(row) >= 0.95)
                        .count() + "." + (shown.isEmpty() ? "\n" : " In doubt:\n" + doubtful.aligned());
    }
}
