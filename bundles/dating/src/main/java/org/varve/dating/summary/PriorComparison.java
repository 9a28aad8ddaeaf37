package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.domain.DensityFigures;
import org.varve.text.Inline;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The specified prior, the effective prior and the posterior, side by side. */
public final class PriorComparison {
    /** The data add almost nothing if they move the mean by less than this many prior SDs, and keep this much of the SD. */
    private static final double LEAST_SHIFT = 0.25;

    private static final double MOST_SD_KEPT = 0.85;

    /** An age is far outside a density when it is in no part's central 99%. */
    private static final double TAIL = 0.005;

    /** A row of calibrations.tsv. */
    public record Row(
            String clade,
            @Inline("specified_") DensityFigures.Summary specified,
            @Inline("effective_") DensityFigures.Summary effective,
            double distance,
            double posteriorMean,
            double posteriorSd,
            double posteriorHpdLow,
            double posteriorHpdHigh,
            String note,
            String density,
            double minimum,
            String notes,
            double distanceByChance) {}

    public final List<Row> calibrations = new ArrayList<>();

    /** The ages that lie far outside their calibrations or their effective priors, in sentences. */
    public final List<String> conflicts = new ArrayList<>();

    private final boolean hasFindings;
    private final Model model;
    private final List<NodeAge> nodes;
    private final Optional<EffectivePrior.Marginals> priors;

    public PriorComparison(
            Model model, List<NodeAge> nodes, Optional<EffectivePrior.Marginals> priors, boolean hasFindings) {
        this.hasFindings = hasFindings;
        this.model = model;
        this.nodes = nodes;
        this.priors = priors;
        Set<String> said = new HashSet<>();
        for (Calibration calibration : model.calibrations()) {
            NodeAge node = nodes.stream()
                    .filter(one -> one.calibrations().contains(calibration))
                    .findFirst()
                    .orElseThrow();
            priors.ifPresent(marginals -> calibrations.add(row(calibration, node, marginals)));
            if (isFarOutside(calibration.density().specified(), node.estimate().median())) {
                said.add(node.label());
                conflicts.add(calibration.label() + " lies far outside its calibration: its median age is "
                        + Numbers.rounded(node.estimate().median(), 3)
                        + ", and 95% of the calibration is from "
                        + DensityFigures.interval(calibration.density().specified())
                        + ". Check that fossil and those around it.");
            }
        }
        List<String> beyond = nodes.stream()
                .filter(node -> !said.contains(node.label())
                        && isKnownBeforehand(node)
                        && prior(node)
                                .filter(prior -> node.estimate().hpd().min() > prior.quantile(1 - TAIL)
                                        || node.estimate().hpd().max() < prior.quantile(TAIL))
                                .isPresent())
                .sorted(Comparator.comparing(node -> !node.named()))
                .map(NodeAge::label)
                .toList();
        if (!beyond.isEmpty()) {
            conflicts.add(
                    "These ages lie far outside their effective priors, so the sequences disagree with the calibrations or the tree prior: "
                            + Spelling.list(beyond) + ".");
        }
    }

    /** The prior does not know of a clade that the sequences found, and puts its taxa's common ancestor near the root. */
    private boolean isKnownBeforehand(NodeAge node) {
        return model.trees().fixed()
                || !node.calibrations().isEmpty()
                || (model.tipTable().fixedBackbone() && node.tree() != NodeAge.Tree.ALL);
    }

    static boolean isFarOutside(Density density, double age) {
        return density.parts().isEmpty()
                ? Math.abs(density.cdf(age) - 0.5) > 0.5 - TAIL
                : density.parts().stream().allMatch(part -> isFarOutside(part.density(), age));
    }

    public Optional<Density> prior(NodeAge node) {
        return priors.map(marginals -> marginals.byNode().get(node.node()));
    }

    private Row row(Calibration calibration, NodeAge node, EffectivePrior.Marginals marginals) {
        Density prior = marginals.of(calibration.ancestor());
        Estimate posterior = node.estimate();
        return new Row(
                calibration.label(),
                DensityFigures.of(calibration.density().specified()),
                DensityFigures.of(prior),
                DensityFigures.distance(calibration.density().specified(), prior),
                posterior.mean(),
                posterior.sd(),
                posterior.hpd().min(),
                posterior.hpd().max(),
                note(node),
                calibration.expression(),
                calibration.bounds().min(),
                calibration.fossils().stream()
                        .flatMap(fossil -> new TreeMap<>(fossil.notes()).entrySet().stream())
                        .map(note -> note.getKey() + ": " + note.getValue())
                        .distinct()
                        .collect(Collectors.joining("; ")),
                marginals.distanceByChance());
    }

    public String note(NodeAge node) {
        Estimate posterior = node.estimate();
        return prior(node)
                .filter(prior -> hasFindings
                        && !model.isPriorOnly()
                        && Math.abs(posterior.mean() - prior.mean()) < LEAST_SHIFT * prior.sd()
                        && posterior.sd() > MOST_SD_KEPT * prior.sd())
                .map(prior -> "the data added almost nothing")
                .orElse("");
    }

    public String text() {
        List<String> distorted = calibrations.stream()
                .filter(row -> row.distance >= Math.max(DensityFigures.LARGE_GAP, row.distanceByChance))
                .map(Row::clade)
                .toList();
        List<String> uninformed = nodes.stream()
                .filter(node -> !note(node).isEmpty())
                .map(NodeAge::label)
                .toList();
        return (distorted.isEmpty()
                        ? ""
                        : "The effective prior differs from the specified one for " + Spelling.list(distorted)
                                + ". 'varve priors' says why.\n")
                + (uninformed.isEmpty()
                        ? ""
                        : "The data added almost nothing to the prior of " + Spelling.list(uninformed) + ".\n");
    }
}
