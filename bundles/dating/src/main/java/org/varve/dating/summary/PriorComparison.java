package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.domain.DensityFigures;
import org.varve.text.Json;
import org.varve.text.Spelling;

/** The specified prior, the effective prior and the posterior, side by side. */
public final class PriorComparison {
    /** The data add almost nothing if they move the mean by less than this many prior SDs, and keep this much of the SD. */
    private static final double LEAST_SHIFT = 0.25;

    private static final double MOST_SD_KEPT = 0.85;

    /** One row per calibration. */
    public final List<Map<String, Object>> calibrations = new ArrayList<>();

    private final boolean priorOnly;
    private final List<String> uninformed;
    private final List<String> distorted = new ArrayList<>();

    /** The calibrations are in the order of their rows. */
    public PriorComparison(
            List<NodeAge> nodes,
            List<Calibration> order,
            Function<Calibration, Optional<Density>> effective,
            boolean priorOnly) {
        this.priorOnly = priorOnly;
        uninformed = nodes.stream()
                .filter(node -> !note(node).isEmpty())
                .map(NodeAge::label)
                .toList();
        for (Calibration calibration : order) {
            NodeAge node = nodes.stream()
                    .filter(one -> one.calibrations().contains(calibration))
                    .findFirst()
                    .orElseThrow();
            effective.apply(calibration).ifPresent(prior -> add(calibration, node, prior));
        }
    }

    private void add(Calibration calibration, NodeAge node, Density prior) {
        Estimate posterior = node.estimate();
        double distance = DensityFigures.distance(calibration.density(), prior);
        Map<String, Object> row = Json.object("clade", calibration.label());
        row.putAll(DensityFigures.of(calibration.density(), "specified_"));
        row.putAll(DensityFigures.of(prior, "effective_"));
        row.putAll(Json.object(
                "distance",
                distance,
                "posterior_mean",
                posterior.mean(),
                "posterior_sd",
                posterior.sd(),
                "posterior_hpd_low",
                posterior.hpd().min(),
                "posterior_hpd_high",
                posterior.hpd().max(),
                "note",
                note(node),
                "density",
                calibration.expression(),
                "minimum",
                calibration.bounds().min(),
                "notes",
                calibration.fossils().stream()
                        .flatMap(fossil -> new TreeMap<>(fossil.notes()).entrySet().stream())
                        .map(note -> note.getKey() + ": " + note.getValue())
                        .distinct()
                        .collect(Collectors.joining("; "))));
        calibrations.add(row);
        if (distance >= DensityFigures.LARGE_GAP) {
            distorted.add(calibration.label());
        }
    }

    private String note(NodeAge node) {
        Estimate posterior = node.estimate();
        return node.prior()
                .filter(prior -> !priorOnly
                        && Math.abs(posterior.mean() - prior.mean()) < LEAST_SHIFT * prior.sd()
                        && posterior.sd() > MOST_SD_KEPT * prior.sd())
                .map(prior -> "the data added almost nothing")
                .orElse("");
    }

    /** What ages.tsv says of a node's prior. */
    public Map<String, Object> columns(NodeAge node) {
        Map<String, Object> columns = new LinkedHashMap<>();
        node.prior().ifPresent(prior -> {
            columns.putAll(DensityFigures.of(prior, "prior_"));
            columns.put("note", note(node));
        });
        return columns;
    }

    public String text() {
        return (distorted.isEmpty()
                        ? ""
                        : "The effective prior differs from the specified one for " + Spelling.list(distorted)
                                + ". 'varve priors' says why.\n")
                + (uninformed.isEmpty()
                        ? ""
                        : "The data added almost nothing to the prior of " + Spelling.list(uninformed) + ".\n");
    }
}
