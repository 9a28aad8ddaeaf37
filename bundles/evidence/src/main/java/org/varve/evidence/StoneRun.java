package org.varve.evidence;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.api.trees.MarginalLikelihoods;
import org.varve.runs.Deadline;
import org.varve.runs.Series;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;

/** Runs the chains of some paths in rounds, until the sum of their estimates has the wanted error. */
final class StoneRun {
    /** An error is only known once each chain has an ESS of this share of its first draws. */
    private static final double LEAST_ESS_SHARE = 1.0 / 6;

    private static final double MOST_GROWTH = 4;

    /** The aim is a little under the target, so that the last round is seldom needed twice. */
    private static final double MARGIN = 0.93;

    private static final int NEIGHBOURS = 2;
    private static final double ROUGHER = 3;

    private record Weighed(PowerPath path, PowerPath.Stone stone, MonteCarlo influence) {
        double essShortfall() {
            return LEAST_ESS_SHARE * path.firstDraws / influence.ess();
        }

        /** The error's square times the draws, which does not depend on the draws. */
        double unitVariance() {
            return influence.standardError() * influence.standardError() * stone.wanted;
        }
    }

    private final List<PowerPath> paths;
    private final Arguments options;
    private final Deadline deadline;
    private final Job job;
    private String status = "";

    StoneRun(List<PowerPath> paths, Arguments options, Deadline deadline, Job job) {
        this.paths = paths;
        this.options = options;
        this.deadline = deadline;
        this.job = job;
    }

    /** {@code known} is a term that needs no chain, with its standard error. */
    MarginalLikelihoods.Evidence run(double[] known, double target, List<String> findings) {
        while (true) {
            boolean inTime = extend();
            if (inTime && paths.stream().filter(PowerPath::refine).count() > 0) {
                continue;
            }
            double value = known[0];
            double fixedVariance = known[1] * known[1];
            List<Weighed> stones = new ArrayList<>();
            for (PowerPath path : paths) {
                EvidenceEstimator.Estimate estimate = path.estimate();
                value += estimate.logRatio();
                fixedVariance += estimate.discretisation() * estimate.discretisation();
                if (estimate.discretisation() > target / 3) {
                    path.shortenSteps();
                }
                IntStream.range(0, path.stones.size())
                        .filter(k -> estimate.influences()[k].length > 0)
                        .forEach(k -> stones.add(
                                new Weighed(path, path.stones.get(k), MonteCarlo.of(estimate.influences()[k]))));
            }
            if (!Double.isFinite(value)) {
                throw new IllegalStateException(
                        "The estimator gave " + value
                                + ", since the likelihood underflows under this prior. Use generalized-stepping-stone, which never samples the prior's likelihoods.");
            }
            double[] errors = IntStream.range(0, stones.size())
                    .mapToDouble(k -> Math.sqrt(statedVariance(stones, k) / stones.get(k).stone.wanted))
                    .toArray();
            double error = Math.sqrt(
                    fixedVariance + Arrays.stream(errors).map(own -> own * own).sum());
            boolean done = error <= target && stones.stream().allMatch(one -> one.essShortfall() <= 1);
            if (done || !inTime) {
                return new MarginalLikelihoods.Evidence(
                        value,
                        error,
                        IntStream.range(0, errors.length)
                                .mapToObj(k -> row(stones.get(k), errors[k]))
                                .toList(),
                        done && inTime,
                        "the time ran out for the stones, with an error of " + Numbers.rounded(error, 2)
                                + (error > target
                                        ? ", which must be at most " + Numbers.exact(target)
                                        : " that too few draws bear out")
                                + ".",
                        findings);
            }
            status = ", so far " + Numbers.fixed(value, 2) + " ± " + Numbers.fixed(error, 2);
            allocate(stones, Math.max(Math.pow(MARGIN * target, 2) - fixedVariance, target * target / 4));
        }
    }

    /** Neyman's allocation: draws in proportion to each stone's spread over the root of its cost. */
    private void allocate(List<Weighed> stones, double variance) {
        double[] spreads = IntStream.range(0, stones.size())
                .mapToDouble(k -> Math.sqrt(expectedVariance(stones, k)))
                .toArray();
        double total = IntStream.range(0, spreads.length)
                .mapToDouble(k -> spreads[k] == 0
                        ? 0
                        : statedVariance(stones, k) / spreads[k] * Math.sqrt(stones.get(k).path.cost))
                .sum();
        for (int k = 0; k < spreads.length; k++) {
            Weighed one = stones.get(k);
            int now = one.stone.wanted;
            double needed = Math.max(
                    spreads[k] / Math.sqrt(one.path.cost) * total / variance,
                    one.essShortfall() > 1 ? 1.3 * now * one.essShortfall() : 0);
            one.stone.wanted = (int) Math.ceil(Math.max(now + 1, Math.min(MOST_GROWTH * now, needed)));
        }
    }

    /**
     * A stone that has missed a rare excursion has both a high mean and a low variance. If its own variance set its draws, such
     * stones would keep their error while the others lost theirs, and the sum would be too high. So its neighbours' variance does.
     */
    private double expectedVariance(List<Weighed> stones, int k) {
        // Only a stone that is plainly rougher than they are answers for itself.
        return Math.max(stones.get(k).unitVariance() / ROUGHER, neighboursVariance(stones, k));
    }

    /** For the same reason, a stone is not believed to be smoother than its neighbours. */
    private double statedVariance(List<Weighed> stones, int k) {
        return Math.max(stones.get(k).unitVariance(), neighboursVariance(stones, k));
    }

    /** A run of format 1 goes on as it began, with each stone's own. */
    private double neighboursVariance(List<Weighed> stones, int k) {
        int reach = job.inputs().followsFormatOne() ? 0 : NEIGHBOURS;
        return IntStream.rangeClosed(Math.max(0, k - reach), Math.min(stones.size() - 1, k + reach))
                .filter(j -> j != k && stones.get(j).path.equals(stones.get(k).path))
                .mapToDouble(j -> stones.get(j).unitVariance())
                .average()
                .orElse(stones.get(k).unitVariance());
    }

    private boolean extend() {
        Map<Series, Integer> wanted = new LinkedHashMap<>();
        paths.forEach(path -> path.stones.forEach(stone -> wanted.put(stone.series, stone.wanted)));
        return Series.extendAll(wanted, "Stones" + status, options, deadline, job);
    }

    private static MarginalLikelihoods.Stone row(Weighed one, double error) {
        Sample draws = new Sample(one.stone.draws());
        return new MarginalLikelihoods.Stone(
                one.path.name,
                one.stone.power,
                one.stone.draws().length,
                draws.mean(),
                draws.sd(),
                one.influence.ess(),
                error);
    }
}
