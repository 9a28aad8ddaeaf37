package org.varve.dating.folder;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Model;
import org.varve.dating.summary.ApproximationError;
import org.varve.dating.summary.DensityCurves;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.FirstRecords;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.PeakSummary;
import org.varve.dating.summary.PriorComparison;
import org.varve.dating.summary.SummaryNodes;
import org.varve.dating.summary.Verdict;
import org.varve.domain.DensityFigures;
import org.varve.domain.samples.CladeCensus;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.text.Inline;
import org.varve.text.Json;
import org.varve.text.TextTable;

/** The tables and the summary tree of a run. */
public final class Results {
    /**
     * A row of ages.tsv.
     *
     * @param peaks how many the age has
     * @param tree where fossils are tips: whether it is a clade of all taxa, of the living ones, or both
     */
    private record AgeRow(
            String clade,
            String taxa,
            double probability,
            @Inline Estimate.Figures figures,
            boolean converged,
            @Inline("prior_") Optional<DensityFigures.Summary> prior,
            Optional<String> note,
            int peaks,
            Optional<String> tree) {}

    private record ParameterRow(String parameter, @Inline Estimate.Figures figures, boolean converged) {}

    private record ModelRow(String partition, String rateClasses, double probability) {}

    public final List<NodeAge> nodes;
    public final PriorComparison comparison;
    public final PeakSummary peaks;
    public final Optional<ApproximationError> approximation;

    /** Each table's rows, by the key that it has in JSON. */
    public final Map<String, List<Map<String, Object>>> tables = new LinkedHashMap<>();

    private final List<Map<String, Object>> curves = new ArrayList<>();
    private final String summaryTree;
    private final Optional<String> livingTree;
    private final List<String> ofFossils;
    private final boolean hasFindings;
    private final boolean isHeldByPeaks;

    /** A run that the time cut short has too few draws for any finding. One that gave up has had all that would help. */
    public Results(
            Draws draws,
            SummaryNodes summary,
            Verdict verdict,
            boolean converged,
            boolean gaveUp,
            int targetEss,
            Optional<EffectivePrior.Marginals> priors) {
        DrawLayout layout = draws.layout;
        Model model = layout.model;
        nodes = summary.nodes;
        hasFindings = converged || gaveUp;
        isHeldByPeaks = !verdict.unweighed().isEmpty();
        comparison = new PriorComparison(model, nodes, priors, hasFindings);
        peaks = new PeakSummary(draws, nodes, verdict);
        approximation = ApproximationError.of(draws);
        String title =
                (converged ? "" : "NOT CONVERGED. ") + "Varve: " + (model.isPriorOnly() ? "prior " : "posterior ");
        summaryTree = summary.nexus(title);
        livingTree = summary.livingNexus(title);
        FossilTables fossils = new FossilTables(draws, summary, converged, targetEss);
        ofFossils = fossils.findings();
        put(
                "ages",
                nodes.stream()
                        .map(node -> new AgeRow(
                                node.label(),
                                CladeCensus.cell(node.taxa()),
                                node.probability(),
                                node.estimate().figures(),
                                fossils.isConverged(node),
                                comparison.prior(node).map(DensityFigures::of),
                                priors.map(any -> comparison.note(node)),
                                Math.max(1, node.modes().size()),
                                draws.living().map(any -> node.tree().name().toLowerCase(Locale.ROOT)))));
        Map<String, Integer> columns = new LinkedHashMap<>(
                draws.likelihoodVaries() ? Map.of("likelihood", DrawLayout.LOG_LIKELIHOOD) : Map.of());
        columns.putAll(layout.parameters);
        columns.values().removeAll(layout.modelLabels.values());
        put(
                "parameters",
                columns.entrySet().stream()
                        .map(entry -> new ParameterRow(
                                entry.getKey(),
                                Estimate.of(draws, entry.getValue()).figures(),
                                converged)));
        put("first_records", FirstRecords.of(draws).stream());
        put("calibrations", comparison.calibrations.stream());
        put("peaks", peaks.rows.stream());
        put("tips", fossils.tips());
        put("attachments", fossils.attachments());
        put("rates", fossils.rates());
        List.of("tips", "attachments", "rates").forEach(key -> tables.remove(key, List.of()));
        if (!model.isSmooth()) {
            tables.put("clades", draws.census().rows());
            put(
                    "models",
                    layout.modelLabels.entrySet().stream()
                            .flatMap(label -> models(label.getKey(), draws.pooled(label.getValue()))));
        }
        priors.ifPresent(marginals -> model.calibrations()
                .forEach(calibration -> curves.addAll(Json.rows(DensityCurves.of(
                        calibration, marginals.of(calibration.ancestor()), draws.pooled(layout.age(calibration)))))));
    }

    private void put(String key, Stream<? extends Record> rows) {
        tables.put(key, Json.rows(rows.toList()));
    }

    /** A partition's substitution models, the most probable first. */
    private static Stream<ModelRow> models(String partition, double[] labels) {
        return Arrays.stream(labels)
                .boxed()
                .collect(Collectors.groupingBy(Double::longValue, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(model ->
                        new ModelRow(partition, model.getKey().toString(), (double) model.getValue() / labels.length));
    }

    public List<Map<String, Object>> table(String key) {
        return tables.getOrDefault(key, List.of());
    }

    /** What a reader must know before quoting any age, in sentences. */
    public List<String> findings() {
        if (!hasFindings) {
            // Peaks that keep a run from converging were found by the search, and not in its few draws.
            return isHeldByPeaks ? peaks.sentences : List.of();
        }
        return Stream.of(peaks.sentences, comparison.conflicts, ofFossils)
                .flatMap(List::stream)
                .toList();
    }

    /** A table that an earlier sitting wrote, and that now has no rows, is removed. */
    public void write(Path folder) {
        Map<String, List<Map<String, Object>>> files = new LinkedHashMap<>(tables);
        files.put("densities", curves);
        files.forEach((key, rows) -> {
            Path file = folder.resolve(key.replace('_', '-') + ".tsv");
            if (rows.isEmpty()) {
                Folders.delete(file);
            } else {
                SafeFiles.replace(file, TextTable.of(rows).tsv());
            }
        });
        SafeFiles.replace(folder.resolve("summary.tree"), summaryTree);
        livingTree.ifPresent(text -> SafeFiles.replace(folder.resolve("living.tree"), text));
    }
}
