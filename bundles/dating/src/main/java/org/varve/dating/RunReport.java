package org.varve.dating;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.dating.folder.Results;
import org.varve.dating.summary.ApproximationError;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.FossilTips;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.Verdict;
import org.varve.runs.RunRecord;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** What a run tells its user when it ends. */
record RunReport(Analysis analysis, RunSettings settings, StagedRun.Outcome outcome, Results results) {
    /** A larger tree's table is shown for its calibrated nodes alone. */
    private static final int MOST_ROWS = 40;

    /**
     * The figures that run.json keeps.
     *
     * @param unmet the conditions of the stopping rule that do not hold
     * @param findings what a reader must know before quoting any age
     */
    record Diagnostics(
            boolean converged,
            boolean warmUpFinished,
            int draws,
            int iterationsPerDraw,
            double lowestEss,
            String slowest,
            double highestRhat,
            Map<String, Double> acceptance,
            Optional<Double> splitDifference,
            Optional<ApproximationError> approximation,
            String verdict,
            List<String> unmet,
            List<String> findings) {}

    boolean converged() {
        return outcome.converged();
    }

    private boolean hasClades() {
        return !analysis.model().trees().fixed();
    }

    Diagnostics diagnostics() {
        Verdict verdict = outcome.verdict();
        return new Diagnostics(
                converged(),
                !outcome.stage().isWarmUp(),
                outcome.draws().count(),
                outcome.stage().thinning(),
                verdict.ess(),
                verdict.slowest(),
                verdict.rhat(),
                outcome.acceptance(),
                Optional.of(verdict.splitDifference())
                        .filter(any -> !analysis.model().isSmooth()),
                results.approximation,
                verdict(),
                unmet(),
                results.findings());
    }

    private List<String> unmet() {
        return converged()
                ? List.of()
                : outcome.stage().isWarmUp() && !outcome.gaveUp()
                        ? List.of("warm-up is not over")
                        : outcome.verdict().unmet(settings.ess());
    }

    String verdict() {
        Verdict verdict = outcome.verdict();
        String figures = "lowest ESS " + (long) verdict.ess() + " (" + verdict.slowest() + "), highest R-hat "
                + Numbers.fixed(verdict.rhat(), 3) + ", "
                + (hasClades()
                        ? "clade frequencies " + Numbers.fixed(verdict.splitDifference(), 3) + " apart on average, "
                        : "")
                + outcome.draws().count() + " draws from " + settings.chains() + " chains, seed " + settings.seed()
                + ".";
        if (converged()) {
            return "Converged: " + figures;
        }
        return "NOT CONVERGED: "
                + (outcome.gaveUp()
                        ? "the run gave up"
                        : outcome.stage().isWarmUp() ? "the time ran out during warm-up" : "the time ran out")
                + ", with " + figures + " Unmet: " + String.join("; ", unmet()) + ".";
    }

    /** The report of a command that is this run and no more. */
    Report withFolder(RunRecord record) {
        Map<String, Object> data = Json.object(
                "folder", record.folder().toString(), "seed", settings.seed(), "backend", settings.backendName());
        data.putAll(Json.of(diagnostics()));
        data.putAll(results.tables);
        List<Map<String, Object>> firstRecords = results.table("first_records");
        String text = Stream.of(
                        results.nodes.isEmpty() ? "" : ages(),
                        results.findings().stream()
                                .map(finding -> finding + "\n")
                                .collect(Collectors.joining()),
                        outcome.stage().isWarmUp() ? "" : results.comparison.text(),
                        hasClades()
                                ? clades(outcome.draws()
                                        .living()
                                        .map(living -> living.census.rows())
                                        .orElse(results.table("clades")))
                                : "",
                        tips(),
                        firstRecords.isEmpty()
                                ? ""
                                : "The probability that each competing fossil is its clade's first record:\n"
                                        + TextTable.of(
                                                        firstRecords,
                                                        List.of(
                                                                "clade",
                                                                "fossil",
                                                                "minimum_age",
                                                                "weight",
                                                                "probability"),
                                                        3)
                                                .aligned(),
                        results.approximation.map(error -> error.text() + "\n").orElse(""),
                        results.table("adequacy").stream()
                                .filter(row -> Boolean.TRUE.equals(row.get("flagged")))
                                .map(row -> row.get("advice") + "\n")
                                .collect(Collectors.joining()),
                        verdict())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n"));
        String advice = outcome.gaveUp()
                ? "\nDo not rely on these figures: they mix the peaks in arbitrary shares. Analyse each peak by itself, with one of the conflicting fossils or"
                        + " genes at a time, or try longer with: varve resume " + record.shownFolder() + " --ess "
                        + Math.min(1_000_000, 5L * settings.ess())
                : "\nDo not rely on these figures. Go on with: varve resume " + record.shownFolder();
        return new Report(
                data,
                text + (converged() ? "" : advice) + "\nResults are in " + record.shownFolder() + "\n",
                converged());
    }

    private String ages() {
        List<NodeAge> quoted = results.nodes.stream()
                .filter(node -> node.named()
                        || node.tree() != NodeAge.Tree.ALL
                        || outcome.draws().living().isEmpty())
                .toList();
        boolean all = quoted.size() <= MOST_ROWS;
        TextTable table = new TextTable("mean", "95% HPD", "ESS", "prior", "specified", "clade");
        for (NodeAge node : quoted) {
            Estimate age = node.estimate();
            if (all || node.named()) {
                double error = age.sd() / Math.sqrt(age.mixing().ess());
                table.add(
                        Numbers.within(age.mean(), error, 7),
                        Numbers.within(age.hpd().min(), Sample.LIMIT_OVER_MEAN * error, 7) + " to "
                                + Numbers.within(age.hpd().max(), Sample.LIMIT_OVER_MEAN * error, 7)
                                + (node.modes().isEmpty()
                                        ? ""
                                        : ", " + node.modes().size() + " peaks"),
                        Long.toString((long) age.mixing().ess()),
                        results.comparison
                                .prior(node)
                                .map(prior -> Numbers.rounded(prior.mean(), 3))
                                .orElse(""),
                        node.calibrations().stream()
                                .map(calibration -> Numbers.rounded(
                                        calibration.density().specified().mean(), 4))
                                .collect(Collectors.joining("; ")),
                        node.label());
            }
        }
        return (analysis.model().isPriorOnly() ? "Prior" : "Posterior") + " ages"
                + (!all
                        ? " of the named nodes"
                        : quoted.size() < results.nodes.size()
                                ? " of the named nodes and the living taxa's clades"
                                : "")
                + ", in "
                + (analysis.timeUnit().isEmpty() ? "the control file's unit" : analysis.timeUnit())
                + ", beside the means of the effective and the specified priors:\n" + table.aligned();
    }

    private String tips() {
        List<Map<String, Object>> rows = results.table("tips");
        return rows.size() > MOST_ROWS || !FossilTips.areFossils(analysis.model())
                ? ""
                : "The fossils' ages, and the probability that each is a sampled ancestor:\n"
                        + TextTable.of(rows, List.of("mean", "hpd_low", "hpd_high", "ancestor", "taxon"), 3)
                                .aligned();
    }

    private String clades(List<Map<String, Object>> rows) {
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
        return (outcome.draws().living().isPresent() ? "Clades of the living taxa" : "Clades")
                + " with a probability of 0.95 or more: "
                + rows.stream()
                        .filter(row -> probability.applyAsDouble(row) >= 0.95)
                        .count() + "." + (shown.isEmpty() ? "\n" : " In doubt:\n" + doubtful.aligned());
    }
}
