package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.support.DensityFigures;
import org.varve.support.Json;
import org.varve.support.NodeNames;
import org.varve.support.Spelling;

/** The specified prior, the effective prior and the posterior, side by side. */
public final class PriorComparison {
    /** The data add almost nothing if they move the mean by less than this many prior SDs, and keep this much of the SD. */
    private static final double LEAST_SHIFT = 0.25;

    private static final double MOST_SD_KEPT = 0.85;

    public final EffectivePrior.Marginals priors;

    /** One row per calibration. */
    public final List<Map<String, Object>> calibrations = new ArrayList<>();

    private final Set<Integer> uninformed = new LinkedHashSet<>();
    private final List<String> distorted = new ArrayList<>();
    private final NodeNames names;

    public PriorComparison(DrawLayout layout, EffectivePrior.Marginals priors, Map<Integer, Estimate> posteriors) {
        this.priors = priors;
        names = layout.names;
        posteriors.forEach((node, posterior) -> {
            Density prior = priors.of(node);
            if (!layout.model.isPriorOnly()
                    && Math.abs(posterior.mean() - prior.mean()) < LEAST_SHIFT * prior.sd()
                    && posterior.sd() > MOST_SD_KEPT * prior.sd()) {
                uninformed.add(node);
            }
        });
        for (Calibration calibration : layout.model.chronology().calibrations()) {
            Estimate posterior = requireNonNull(posteriors.get(calibration.node()));
            double distance = DensityFigures.distance(calibration.density(), priors.of(calibration.node()));
            Map<String, Object> row = Json.object("clade", calibration.label());
            row.putAll(DensityFigures.of(calibration.density(), "specified_"));
            row.putAll(DensityFigures.of(priors.of(calibration.node()), "effective_"));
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
                    note(calibration.node()),
                    "density",
                    calibration.expression()));
            calibrations.add(row);
            if (distance >= DensityFigures.LARGE_GAP) {
                distorted.add(calibration.label());
            }
        }
    }

    private String note(int node) {
        return uninformed.contains(node) ? "the data added almost nothing" : "";
    }

    /** What ages.tsv says of a node's prior. */
    public Map<String, Object> columns(int node) {
        Map<String, Object> columns = DensityFigures.of(priors.of(node), "prior_");
        columns.put("note", note(node));
        return columns;
    }

    public String text() {
        return (distorted.isEmpty()
                        ? ""
                        : "The effective prior differs from the specified one for " + Spelling.list(distorted)
                                + ". 'varve priors' says why.\n")
                + (uninformed.isEmpty()
                        ? ""
                        : "The data added almost nothing to the prior of "
                                + Spelling.list(
                                        uninformed.stream().map(names::label).toList()) + ".\n");
    }
}
