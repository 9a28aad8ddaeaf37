package org.varve.crossvalidation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Calibration;
import org.varve.api.sampling.Runner;
import org.varve.domain.DensityFigures;
import org.varve.statistics.Sample;
import org.varve.text.Inline;
import org.varve.text.Key;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** What the single-calibration rounds say, against minima alone and against minima and maxima. */
final class RoundsAnalysis {

    /** One calibration alone: the deviations of the other nodes, and its own effective prior there and with all the others. */
    record Round(
            String clade,
            double meanDMinima,
            double ssMinima,
            double meanDBounds,
            double ssBounds,
            double specifiedMean,
            @Inline("round_prior_") Optional<DensityFigures.Summary> roundPrior,
            @Inline("joint_prior_") Optional<DensityFigures.Summary> jointPrior,
            String folder) {}

    /** One calibrated node in one round. */
    record Age(String round, String clade, double minimum, double maximum, double mean, double priorMean) {}

    /**
     * One step of sequential removal, with s after it.
     *
     * @param s over the nodes that remain
     * @param sAllNodes where the rounds that remain keep their SS over all nodes, as in Warnock et al.'s Figure 2
     */
    record Removal(
            String against,
            String removed,
            double s,
            @Key("s_all_nodes") double sAllNodes) {}

    /** From the largest SS against minima down. */
    final List<Round> rounds = new ArrayList<>();

    final List<Age> ages = new ArrayList<>();
    final List<Removal> removals = new ArrayList<>();
    final Map<String, Double> s = new LinkedHashMap<>();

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
            Runner.Result result = results.get(x);
            rounds.add(new Round(
                    fossil.label(),
                    minima.meanDeviations()[x],
                    minima.sumsOfSquares()[x],
                    both.meanDeviations()[x],
                    both.sumsOfSquares()[x],
                    fossil.density().specified().mean(),
                    result.prior(fossil.ancestor()).map(DensityFigures::of),
                    joint.prior(fossil.ancestor()).map(DensityFigures::of),
                    String.valueOf(result.folder().getFileName())));
            for (int i = 0; i < fossils.size(); i++) {
                ages.add(new Age(
                        fossil.label(),
                        fossils.get(i).label(),
                        bounds.get(i).min(),
                        bounds.get(i).max(),
                        estimates[x][i],
                        result.prior(fossils.get(i).ancestor())
                                .map(Density::mean)
                                .orElse(Double.NaN)));
            }
        }
        addRemovals("minima", minima);
        addRemovals("bounds", both);
    }

    private void addRemovals(String against, CrossValidator.Consistency consistency) {
        s.put(against, consistency.s());
        double[] squares = consistency.sumsOfSquares().clone();
        int n = squares.length;
        for (CrossValidator.Removal removal : consistency.removals()) {
            squares[removal.removed()] = 0;
            n--;
            removals.add(new Removal(
                    against,
                    fossils.get(removal.removed()).label(),
                    removal.s(),
                    Arrays.stream(squares).sum() / (n * (n - 1))));
        }
    }

    String text() {
        StringBuilder text = new StringBuilder(
                "Each calibration alone: the mean deviation D and the sum of squares SS of the other nodes' ages, from their\nminima and from their bounds, and its effective prior's mean in its own round and with all the others:\n");
        text.append(TextTable.ofRecords(
                        rounds,
                        4,
                        "clade",
                        "mean_d_minima",
                        "ss_minima",
                        "mean_d_bounds",
                        "ss_bounds",
                        "specified_mean",
                        "round_prior_mean",
                        "joint_prior_mean")
                .aligned());
        s.forEach((against, value) -> {
            text.append("\nAgainst ")
                    .append(against.equals("minima") ? "minima alone" : "minima and maxima")
                    .append(", s = ")
                    .append(Numbers.rounded(value, 4));
            List<Removal> steps =
                    removals.stream().filter(row -> against.equals(row.against)).toList();
            text.append(
                    steps.isEmpty()
                            ? ".\n"
                            : ". Removing calibrations in order of falling SS:\n"
                                    + TextTable.ofRecords(steps, 4, "removed", "s")
                                            .aligned());
        });
        return text.toString();
    }
}
