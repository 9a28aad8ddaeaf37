package org.varve.dating.folder;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.dating.summary.ApproximationError;
import org.varve.dating.summary.DensityCurves;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.FirstRecords;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.PriorComparison;
import org.varve.dating.summary.RowLayout;
import org.varve.domain.samples.CladeCensus;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;
import org.varve.text.TextTable;

/** The tables and the summary tree of a run. */
public final class Results {
    public final List<NodeAge> nodes;
    public final PriorComparison comparison;

    /** Each table's rows, by the key that it has in JSON. */
    public final Map<String, List<Map<String, Object>>> tables = new LinkedHashMap<>();

    public Optional<ApproximationError> approximation = Optional.empty();

    String summaryTree = "";

    private final List<Map<String, Object>> curves = new ArrayList<>();
    private final boolean converged;
    private final boolean priorOnly;

    Results(
            Draws draws,
            List<NodeAge> nodes,
            List<Calibration> calibrations,
            ToIntFunction<Calibration> ageColumns,
            Function<Calibration, Optional<Density>> effective,
            Map<String, Integer> parameters,
            boolean priorOnly,
            boolean converged) {
        this.nodes = nodes;
        this.converged = converged;
        this.priorOnly = priorOnly;
        comparison = new PriorComparison(nodes, calibrations, effective, priorOnly);
        tables.put(
                "ages",
                nodes.stream()
                        .map(node -> {
                            Map<String, Object> row = row(
                                    Json.object(
                                            "clade",
                                            node.label(),
                                            "taxa",
                                            CladeCensus.cell(node.taxa()),
                                            "probability",
                                            node.probability()),
                                    node.estimate());
                            row.putAll(comparison.columns(node));
                            return row;
                        })
                        .toList());
        Map<String, Integer> columns = new LinkedHashMap<>(
                draws.likelihoodVaries() ? Map.of("likelihood", RowLayout.LOG_LIKELIHOOD) : Map.of());
        columns.putAll(parameters);
        tables.put(
                "parameters",
                columns.entrySet().stream()
                        .map(entry ->
                                row(Json.object("parameter", entry.getKey()), Estimate.of(draws, entry.getValue())))
                        .toList());
        tables.put("first_records", FirstRecords.of(draws, calibrations, ageColumns));
        tables.put("calibrations", comparison.calibrations);
        calibrations.forEach(calibration -> effective
                .apply(calibration)
                .ifPresent(prior -> curves.addAll(
                        DensityCurves.of(calibration, prior, draws.pooled(ageColumns.applyAsInt(calibration))))));
    }

    private Map<String, Object> row(Map<String, Object> start, Estimate estimate) {
        start.putAll(estimate.figures());
        start.put("converged", converged);
        return start;
    }

    public List<Map<String, Object>> table(String key) {
        return tables.getOrDefault(key, List.of());
    }

    String title(String figures) {
        return (converged ? "" : "NOT CONVERGED. ") + "Varve: " + (priorOnly ? "prior " : "posterior ") + figures;
    }

    public void write(Path folder) {
        Map<String, List<Map<String, Object>>> files = new LinkedHashMap<>(tables);
        files.put("densities", curves);
        files.forEach((key, rows) -> {
            if (!rows.isEmpty()) {
                SafeFiles.replace(
                        folder.resolve(key.replace('_', '-') + ".tsv"),
                        TextTable.of(rows).tsv());
            }
        });
        SafeFiles.replace(folder.resolve("summary.tree"), summaryTree);
    }
}
