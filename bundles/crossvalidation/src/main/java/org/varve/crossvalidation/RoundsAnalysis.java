package org.varve.crossvalidation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.density.Range;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.Runner;
import org.varve.domain.DensityFigures;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** What the single-calibration rounds say, against minima alone and against minima and maxima. */
final class RoundsAnalysis {
    private static final double LEVEL = 0.05;

    /** One row per round, from the largest SS against minima down. */
    final List<Map<String, Object>> rounds = new ArrayList<>();

    /** One row per round and calibrated node. */
    final List<Map<String, Object>> ages = new ArrayList<>();

    final List<Map<String, Object>> removals = new ArrayList<>();
    final Map<String, Object> s = new LinkedHashMap<>();

    private final List<Calibration> fossils;

    RoundsAnalysis(
            List<Calibration> fossils, List<Runner.Result> results, Runner.Result joint, CrossValidator validator) {
        this.fossils = fossils;
        double[][] estimates = results.stream()
                .map(result -> fossils.stream()
                        .mapToDouble(fossil -> new Sample(result.ages(fossil.ancestor())).mean())
                        .toArray())
                .toArray(double[][]::new);
        List<Range> bounds = fossils.stream().map(Calibration::bounds).toList();
        CrossValidator.Consistency minima = validator.evaluate(estimates, bounds, false);
        CrossValidator.Consistency both = validator.evaluate(estimates, bounds, true);
        for (int x : IntStream.range(0, fossils.size())
                .boxed()
                .sorted(Comparator.comparingDouble(x -> -minima.sumsOfSquares()[x]))
                .toList()) {
            Calibration fossil = fossils.get(x);
            Map<String, Object> row = Json.object(
                    "clade",
                    fossil.label(),
                    "mean_d_minima",
                    minima.meanDeviations()[x],
                    "ss_minima",
                    minima.sumsOfSquares()[x],
                    "mean_d_bounds",
                    both.meanDeviations()[x],
                    "ss_bounds",
                    both.sumsOfSquares()[x],
                    "specified_mean",
                    fossil.density().mean());
            results.get(x)
                    .priors()
                    .ifPresent(priors -> row.putAll(DensityFigures.of(priors.of(fossil.ancestor()), "round_prior_")));
            joint.priors()
                    .ifPresent(priors -> row.putAll(DensityFigures.of(priors.of(fossil.ancestor()), "joint_prior_")));
            row.put("folder", String.valueOf(results.get(x).folder().getFileName()));
            rounds.add(row);
            for (int i = 0; i < fossils.size(); i++) {
                Ancestor node = fossils.get(i).ancestor();
                ages.add(Json.object(
                        "round",
                        fossil.label(),
                        "clade",
                        fossils.get(i).label(),
                        "minimum",
                        bounds.get(i).min(),
                        "maximum",
                        bounds.get(i).max(),
                        "mean",
                        estimates[x][i],
                        "prior_mean",
                        results.get(x)
                                .priors()
                                .map(priors -> priors.of(node).mean())
                                .orElse(Double.NaN)));
            }
        }
        addRemovals("minima", minima);
        addRemovals("bounds", both);
    }

    private void addRemovals(String against, CrossValidator.Consistency consistency) {
        s.put(against, consistency.s());
        for (CrossValidator.Removal removal : consistency.removals()) {
            removals.add(Json.object(
                    "against",
                    against,
                    "removed",
                    fossils.get(removal.removed()).label(),
                    "s",
                    removal.s(),
                    "F",
                    removal.f(),
                    "df1",
                    removal.numeratorDegrees(),
                    "df2",
                    removal.denominatorDegrees(),
                    "p",
                    removal.probability(),
                    "significant",
                    removal.probability() < LEVEL));
        }
    }

    String text() {
        StringBuilder text = new StringBuilder(
                "Each calibration alone: the mean deviation D and the sum of squares SS of the other nodes' ages, from their\nminima and from their bounds, and its effective prior's mean in its own round and with all the others:\n");
        text.append(TextTable.of(
                        rounds,
                        List.of(
                                "clade",
                                "mean_d_minima",
                                "ss_minima",
                                "mean_d_bounds",
                                "ss_bounds",
                                "specified_mean",
                                "round_prior_mean",
                                "joint_prior_mean"),
                        4)
                .aligned());
        s.forEach((against, value) -> {
            text.append("\nAgainst ")
                    .append(against.equals("minima") ? "minima alone" : "minima and maxima")
                    .append(", s = ")
                    .append(Numbers.rounded((Double) value, 4));
            List<Map<String, Object>> steps = removals.stream()
                    .filter(row -> against.equals(row.get("against")))
                    .toList();
            text.append(
                    steps.isEmpty()
                            ? ".\n"
                            : ". Removing calibrations in order of falling SS:\n"
                                    + TextTable.of(steps, List.of("removed", "s", "F", "df1", "df2", "p"), 4)
                                            .aligned());
        });
        return text.append(
                        "Each F test is one-tailed, on n(n - 1) - 1 degrees of freedom for the n calibrations before and after.\n")
                .toString();
    }
}
