package org.varve.dating;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.dating.folder.Results;
import org.varve.dating.summary.ApproximationError;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.PriorComparison;
import org.varve.support.Json;
import org.varve.support.Numbers;
import org.varve.support.TextTable;
import org.varve.support.runs.RunRecord;

/** What a run tells its user when it ends. */
final class RunReport {
    /** A larger tree's table is shown for its calibrated nodes alone. */
    private static final int MOST_ROWS = 40;

    private RunReport() {}

    /** The figures that run.json keeps. */
    static Map<String, Object> diagnostics(StagedRun.Outcome outcome) {
        Draws.Verdict verdict = outcome.draws().verdict();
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
        ApproximationError.of(outcome.draws()).ifPresent(error -> figures.put("approximation", error.figures()));
        return figures;
    }

    static Report of(
            Analysis analysis, RunSettings settings, StagedRun.Outcome outcome, Results results, RunRecord record) {
        Map<String, Object> data = Json.object(
                "folder",
                record.folder().toString(),
                "seed",
                settings.seed(),
                "backend",
                settings.backend() == null ? "none" : settings.backend().name());
        data.putAll(diagnostics(outcome));
        data.putAll(Json.object(
                "ages",
                results.ages,
                "parameters",
                results.parameters,
                "first_records",
                results.firstRecords,
                "calibrations",
                results.calibrations()));
        StringJoiner text = new StringJoiner("\n");
        text.add(ages(analysis, outcome.draws().layout, results));
        results.comparison
                .map(PriorComparison::text)
                .filter(words -> !words.isEmpty())
                .ifPresent(text::add);
        if (!results.firstRecords.isEmpty()) {
            text.add("The probability that each competing fossil is its clade's first record:\n"
                    + TextTable.of(
                                    results.firstRecords,
                                    List.of("clade", "fossil", "minimum_age", "weight", "probability"),
                                    3)
                            .aligned());
        }
        ApproximationError.of(outcome.draws()).ifPresent(error -> text.add(error.text() + "\n"));
        Draws.Verdict verdict = outcome.draws().verdict();
        String figures = "lowest ESS " + (long) verdict.ess() + " (" + verdict.slowest() + "), highest R-hat "
                + Numbers.fixed(verdict.rhat(), 3) + ", " + outcome.draws().count() + " draws from " + settings.chains()
                + " chains, seed " + settings.seed() + ".";
        text.add(
                outcome.converged()
                        ? "Converged: " + figures
                        : "NOT CONVERGED: the time ran out" + (outcome.stage().isWarmUp() ? " during warm-up" : "")
                                + ", with " + figures + "\nDo not rely on these ages. Go on with: varve resume "
                                + record.shownFolder());
        text.add("Results are in " + record.shownFolder() + "\n");
        return new Report(data, text.toString(), outcome.converged());
    }

    private static String ages(Analysis analysis, DrawLayout layout, Results results) {

        boolean all = results.estimates.size() <= MOST_ROWS;
        TextTable table = new TextTable("mean", "95% HPD", "ESS", "prior", "specified", "clade");
        results.estimates.forEach((node, age) -> {
            if (all || layout.names.isNamed(node)) {
                table.add(
                        Numbers.rounded(age.mean(), 4),
                        Numbers.rounded(age.hpd().min(), 4) + " to "
                                + Numbers.rounded(age.hpd().max(), 4),
                        Long.toString((long) age.mixing().ess()),
                        results.comparison
                                .map(compared ->
                                        Numbers.rounded(compared.priors.of(node).mean(), 4))
                                .orElse(""),
                        layout.model.chronology().calibrations().stream()
                                .filter(calibration -> calibration.node() == node)
                                .map(calibration ->
                                        Numbers.rounded(calibration.density().mean(), 4))
                                .collect(Collectors.joining("; ")),
                        layout.names.label(node));
            }
        });
        return (layout.model.isPriorOnly() ? "Prior" : "Posterior") + " ages" + (all ? "" : " of the named nodes")
                + ", in " + (analysis.timeUnit().isEmpty() ? "the control file's unit" : analysis.timeUnit())
                + ", beside the means of the effective and the specified priors:\n" + table.aligned();
    }
}
