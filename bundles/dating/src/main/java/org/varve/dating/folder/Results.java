package org.varve.dating.folder;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.calibration.EffectivePrior;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.FirstRecords;
import org.varve.dating.summary.PriorComparison;
import org.varve.phylo.Topology;
import org.varve.support.Json;
import org.varve.support.NexusWriter;
import org.varve.support.TextTable;
import org.varve.support.runs.SafeFiles;

/** The tables and the summary tree of a run. */
public final class Results {
    public final List<Map<String, Object>> ages = new ArrayList<>();
    public final List<Map<String, Object>> parameters = new ArrayList<>();
    public final List<Map<String, Object>> firstRecords;
    public final Optional<PriorComparison> comparison;
    public final Map<Integer, Estimate> estimates = new LinkedHashMap<>();

    private final Draws draws;
    private final DrawLayout layout;
    private final boolean converged;

    public Results(Draws draws, boolean converged, Optional<EffectivePrior.Marginals> priors) {
        this.draws = draws;
        this.converged = converged;
        layout = draws.layout;
        Topology topology = layout.topology;
        int[] nodes = layout.nodes();
        for (int node : nodes) {
            Estimate estimate = Estimate.of(draws, layout.age(node));
            estimates.put(node, estimate);
            String taxa = topology.taxa().names(topology.clade(node)).stream()
                    .map(name -> name.contains(",") ? NexusWriter.quote(name) : name)
                    .collect(Collectors.joining(","));
            ages.add(row(Json.object("clade", layout.names.label(node), "taxa", taxa, "probability", 1.0), estimate));
        }
        comparison = priors.map(marginals -> new PriorComparison(layout, marginals, estimates));
        comparison.ifPresent(compared ->
                IntStream.range(0, ages.size()).forEach(row -> ages.get(row).putAll(compared.columns(nodes[row]))));
        if (draws.likelihoodVaries()) {
            parameters.add(row(Json.object("parameter", "likelihood"), Estimate.of(draws, DrawLayout.LOG_LIKELIHOOD)));
        }
        layout.parameters.forEach(
                (name, column) -> parameters.add(row(Json.object("parameter", name), Estimate.of(draws, column))));
        firstRecords = FirstRecords.of(draws);
    }

    private Map<String, Object> row(Map<String, Object> start, Estimate estimate) {
        start.putAll(estimate.figures());
        start.put("converged", converged);
        return start;
    }

    public List<Map<String, Object>> calibrations() {
        return comparison.map(compared -> compared.calibrations).orElse(List.of());
    }

    public void write(Path folder) {
        Map.of(
                        "ages.tsv",
                        ages,
                        "parameters.tsv",
                        parameters,
                        "first-records.tsv",
                        firstRecords,
                        "calibrations.tsv",
                        calibrations())
                .forEach((name, rows) -> {
                    if (!rows.isEmpty()) {
                        SafeFiles.replace(
                                folder.resolve(name), TextTable.of(rows).tsv());
                    }
                });
        Topology topology = layout.topology;
        double[] means = new double[topology.nodes()];
        estimates.forEach((node, estimate) -> means[node] = estimate.mean());
        String title = (converged ? "" : "NOT CONVERGED. ") + "Varve: "
                + (layout.model.isPriorOnly() ? "prior" : "posterior") + " mean ages";
        SafeFiles.replace(
                folder.resolve("summary.tree"),
                NexusWriter.header(topology.taxa(), title)
                        + NexusWriter.tree("summary", topology, means, this::annotation)
                        + NexusWriter.END);
    }

    private String annotation(int node) {
        StringJoiner fields = new StringJoiner(",");
        Estimate age = estimates.get(node);
        if (age != null) {
            fields.add("clade=\"" + layout.names.label(node).replaceAll("[\"'\\[\\]{}=,;\\p{Cntrl}]", " ") + "\"");
            fields.add("height=" + age.mean()).add("height_median=" + age.median());
            fields.add("height_95%_HPD={" + age.hpd().min() + "," + age.hpd().max() + "}")
                    .add("posterior=1.0");
        }
        if (layout.hasRates() && node != layout.topology.root()) {
            fields.add("rate="
                    + (float) (Arrays.stream(draws.pooled(layout.rate(node))).sum() / draws.count()));
        }
        return fields.toString();
    }
}
