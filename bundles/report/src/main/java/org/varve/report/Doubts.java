package org.varve.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.varve.domain.DensityFigures;
import org.varve.text.Numbers;

/** What a dating run's ages and calibrations give cause to look at again, from the largest effect on an age down. */
final class Doubts {
    private static final int MOST_NAMED = 5;

    /** One node, and by how much a doubt could move its age. */
    private record Case(String clade, double effect) {}

    /** A sentence with a gap for its cases, which are in order. */
    private record Kind(String sentence, List<Case> cases) {}

    private Doubts() {}

    /** Without {@code converged}, only what does not rest on the draws is said. */
    static List<String> of(Sheet calibrations, Sheet ages, boolean converged, String unit) {
        List<Kind> kinds = new ArrayList<>();
        kinds.add(kind(
                "The effective prior is not the specified one, and moves the median of %s. 'varve priors' says why.",
                calibrations.where(row -> row.number("distance") >= DensityFigures.LARGE_GAP
                        && !(row.number("distance") < row.number("distance_by_chance"))),
                "by",
                row -> Math.abs(row.number("effective_median") - row.number("specified_median")),
                unit));
        if (converged) {
            kinds.add(kind(
                    "The mean age is younger than the central 95% of its calibration for %s. Check those fossils.",
                    // The lower end of a maximum alone is nobody's belief.
                    calibrations.where(row ->
                            row.number("minimum") > 0 && !row.text("density").startsWith("U(")),
                    "by",
                    row -> row.number("specified_q2.5") - row.number("posterior_mean"),
                    unit));
            kinds.add(kind(
                    "The mean age is older than the central 95% of its calibration for %s. Check those upper bounds.",
                    calibrations, "by", row -> row.number("posterior_mean") - row.number("specified_q97.5"), unit));
            kinds.add(kind(
                    "The data added almost nothing to the prior of %s.",
                    ages.where(row -> row.text("note").contains("added almost nothing")),
                    "SD",
                    row -> row.number("sd"),
                    unit));
        }
        return kinds.stream()
                .filter(kind -> !kind.cases.isEmpty())
                .sorted(Comparator.comparingDouble(kind -> -kind.cases.get(0).effect))
                .map(kind -> kind.sentence.replace(
                        "%s",
                        kind.cases.stream().limit(MOST_NAMED).map(Case::clade).collect(Collectors.joining(", "))
                                + (kind.cases.size() > MOST_NAMED
                                        ? " and " + (kind.cases.size() - MOST_NAMED) + " more"
                                        : "")))
                .toList();
    }

    /** The rows whose effect is positive. */
    private static Kind kind(
            String sentence, Sheet sheet, String measure, ToDoubleFunction<Sheet.Row> effect, String unit) {
        return new Kind(
                sentence,
                sheet.rows().stream()
                        .filter(row -> effect.applyAsDouble(row) >= 0)
                        .map(row -> new Case(
                                row.text("clade") + " (" + measure + " " + Numbers.rounded(effect.applyAsDouble(row), 2)
                                        + unit + ")",
                                effect.applyAsDouble(row)))
                        .sorted(Comparator.comparingDouble(one -> -one.effect))
                        .toList());
    }
}
