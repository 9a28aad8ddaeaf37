package org.varve.priors;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.density.DensityParser;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.runs.Providers;
import org.varve.statistics.QuasiNewton;

/**
 * Reweights the calibrations until their effective priors are the specified ones. Iterative proportional fitting climbs
 * the concave function Σ E_specified[w] - ln E_prior[e^(Σ w)] one node at a time; here L-BFGS climbs it in all at once.
 */
final class PriorMatcher {
    /** A match is good when no effective prior is farther than this from its specified one. */
    static final double GOOD = 0.01;

    private static final int MOST_ROUNDS = 6;
    private static final int ROUND_ESS = 20_000;

    /** Penalties on a round's step. Reweighting a sample is safe only near where it was drawn. */
    private static final double EXACT_DAMPING = 3e-4;

    private static final double SAMPLED_DAMPING = 0.05;

    /** Where no match exists the factors would grow without end, and press a branch to nothing; this holds them. */
    private static final double CONFLICT_RESTRAINT = 0.02;

    /** The log mean of e^(Σ w) under the current prior, and the hat functions' means under the reweighted one. */
    private interface Response {
        double logMean(double[] step, double[] hatMeans);
    }

    private final Model model;
    private final Chronology specified;
    private final List<Tilt> tilts = new ArrayList<>();
    private final int[] nodes;
    private final double[] targets;
    private final double[] restraints;

    private final long seed;
    private final Job job;

    PriorMatcher(Model model, List<Conflicts.Pair> conflicts, long seed, Job job) {
        this.model = model;
        specified = model.chronology();
        this.seed = seed;
        this.job = job;
        nodes = specified.calibrations().stream().mapToInt(specified::node).toArray();
        specified
                .calibrations()
                .forEach(calibration -> tilts.add(new Tilt(
                        calibration.density(),
                        tilts.stream().mapToInt(tilt -> tilt.knots.length).sum())));
        targets = tilts.stream()
                .flatMapToDouble(tilt -> Arrays.stream(tilt.targets))
                .toArray();
        Set<Integer> conflicting = conflicts.stream()
                .flatMap(pair -> Stream.of(pair.younger(), pair.older()))
                .collect(Collectors.toSet());
        restraints = IntStream.range(0, nodes.length)
                .boxed()
                .flatMapToDouble(k ->
                        Arrays.stream(tilts.get(k).knots).map(knot -> conflicting.contains(k) ? CONFLICT_RESTRAINT : 0))
                .toArray();
    }

    Chronology match() {
        double[] values = new double[targets.length];
        Chronology current = specified;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            job.progress("Matching the priors, round " + (round + 1));
            List<Lattice.Point> lattice =
                    model.trees().fixed() ? Lattice.of(current, new AgeGrid(current, 1)) : List.of();
            Response response = lattice.isEmpty() ? sampled(current, round) : exact(current, lattice);
            double[] start = values;
            double damping = lattice.isEmpty() ? SAMPLED_DAMPING : EXACT_DAMPING;
            double[] slope = new double[targets.length];
            objective(response, start, start, damping, slope, new double[slope.length]);
            if (round > 0 && largestCumulative(slope) < (lattice.isEmpty() ? GOOD : GOOD / 4)) {
                break;
            }
            values = QuasiNewton.maximise(
                    start,
                    (point, gradient, curvature) -> objective(response, start, point, damping, gradient, curvature),
                    2e-6 * nodes.length);
            current = reweighted(values);
        }
        return current;
    }

    /** Summed along a tilt, the slope is the difference between the specified and the effective CDF. */
    private double largestCumulative(double[] slope) {
        double largest = 0;
        for (Tilt tilt : tilts) {
            double sum = 0;
            for (int k = 0; k < tilt.knots.length; k++) {
                sum += slope[tilt.first + k];
                largest = Math.max(largest, Math.abs(sum));
            }
        }
        return largest;
    }

    private double objective(
            Response response,
            double[] start,
            double[] point,
            double damping,
            double @Nullable [] slope,
            double[] curvature) {
        double[] step = IntStream.range(0, point.length)
                .mapToDouble(i -> point[i] - start[i])
                .toArray();
        double[] hatMeans = new double[slope == null ? 0 : point.length];
        double value = -response.logMean(step, hatMeans);
        for (int i = 0; i < point.length; i++) {
            double stiffness = targets[i] + 1e-3;
            value += targets[i] * step[i]
                    - stiffness * (damping * step[i] * step[i] + restraints[i] * point[i] * point[i]) / 2;
            if (slope != null) {
                slope[i] = targets[i] - hatMeans[i] - stiffness * (damping * step[i] + restraints[i] * point[i]);
                curvature[i] = Math.max(hatMeans[i], stiffness / 2);
            }
        }
        return value;
    }

    private Response exact(Chronology current, List<Lattice.Point> lattice) {
        AgeGrid grid = new AgeGrid(current, lattice.size() == 1 ? 4 : 1);
        MarkovField field = new MarkovField(current, grid, nodes, true);
        double[][] base = field.factors.clone();
        double[] ages = grid.ages;
        double[][] positions = tilts.stream()
                .map(tilt -> Arrays.stream(ages).map(tilt::position).toArray())
                .toArray(double[][]::new);
        return (step, hatMeans) -> {
            Arrays.stream(nodes).forEach(node -> field.factors[node] = base[node].clone());
            for (int k = 0; k < nodes.length; k++) {
                for (int i = 0; i < ages.length; i++) {
                    field.factors[nodes[k]][i] += Tilt.at(positions[k][i], step);
                }
            }
            MarkovField.Mixed mixed = field.over(lattice, hatMeans.length > 0, done -> {});
            for (int k = 0; k < nodes.length && hatMeans.length > 0; k++) {
                double[] heights = mixed.heights()[k];
                double[] masses = IntStream.range(0, ages.length)
                        .mapToDouble(
                                i -> heights[i] * (ages[Math.min(i + 1, ages.length - 1)] - ages[Math.max(i - 1, 0)]))
                        .toArray();
                double total = Arrays.stream(masses).sum();
                for (int i = 0; i < ages.length; i++) {
                    Tilt.spread(positions[k][i], masses[i] / total, hatMeans);
                }
            }
            return mixed.logMass();
        };
    }

    private Response sampled(Chronology current, int round) {
        double[][] ages = SampledPrior.draw(
                        model.withCalibrations(current.calibrations()),
                        current.calibrations().stream()
                                .map(Calibration::ancestor)
                                .toList(),
                        seed + round,
                        round < 3 ? ROUND_ESS / 8 : ROUND_ESS,
                        job)
                .ages();
        double[][] positions = IntStream.range(0, nodes.length)
                .mapToObj(
                        k -> Arrays.stream(ages[k]).map(tilts.get(k)::position).toArray())
                .toArray(double[][]::new);
        return (step, hatMeans) -> {
            double[] weights = new double[positions[0].length];
            Arrays.stream(positions).forEach(row -> Arrays.setAll(weights, i -> weights[i] + Tilt.at(row[i], step)));
            double largest = Arrays.stream(weights).max().orElseThrow();
            Arrays.setAll(weights, i -> Math.exp(weights[i] - largest));
            double total = Arrays.stream(weights).sum();
            for (int k = 0; k < nodes.length && hatMeans.length > 0; k++) {
                for (int i = 0; i < weights.length; i++) {
                    Tilt.spread(positions[k][i], weights[i] / total, hatMeans);
                }
            }
            return largest + Math.log(total);
        };
    }

    private Chronology reweighted(double[] values) {
        DensityParser parser = Providers.only(job, DensityParser.class);
        return specified.withCalibrations(IntStream.range(0, nodes.length)
                .mapToObj(k -> {
                    Calibration calibration = specified.calibrations().get(k);
                    String expression = tilts.get(k).expression(calibration.expression(), values);
                    return calibration.with(parser.parse(expression, job), expression);
                })
                .toList());
    }
}
