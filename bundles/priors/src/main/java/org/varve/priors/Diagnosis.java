package org.varve.priors;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.density.DensityParser;
import org.varve.api.density.Quadrature;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.support.DensityFigures;
import org.varve.support.Numbers;
import org.varve.support.Providers;

/** Why each calibration's effective prior is not the specified one. */
final class Diagnosis {
    /** A cause must account for this much Kolmogorov distance to be named. */
    private static final double NOTABLE = 0.03;

    private static final int MOST_CAUSES = 3;

    /**
     * One calibration's three priors.
     *
     * @param causes the calibrations, or the tree prior, that pull the effective prior away; empty if the gap is small
     */
    record Finding(Calibration calibration, Density alone, Density effective, double distance, List<String> causes) {}

    final List<Finding> findings = new ArrayList<>();

    private final Chronology chronology;
    private final EffectivePrior.Marginals joint;
    private final int[] nodes;
    private final long seed;
    private final int ess;
    private final Job job;
    private final Map<Integer, double[]> specifiedQuantiles = new HashMap<>();

    /** {@code [j][k]} is how far calibration j pulls calibration k from its specified density; found when first needed. */
    private double[][] pulls = new double[0][];

    Diagnosis(Chronology chronology, EffectivePrior.Marginals joint, long seed, int ess, Job job) {
        this.chronology = chronology;
        this.joint = joint;
        this.seed = seed;
        this.ess = ess;
        this.job = job;
        nodes = chronology.calibrations().stream().mapToInt(Calibration::node).toArray();
        for (int k = 0; k < nodes.length; k++) {
            Calibration calibration = chronology.calibrations().get(k);
            Density alone = alone(calibration);
            double distance = DensityFigures.distance(calibration.density(), joint.of(calibration.node()));
            findings.add(new Finding(calibration, alone, joint.of(calibration.node()), distance, distance < DensityFigures.LARGE_GAP ? List.of() : causes(k, alone)));
        }
    }

    /** The effective prior with no other calibration, but for the root's maximum where the tree prior needs one. */
    private Density alone(Calibration calibration) {
        List<Calibration> kept = new ArrayList<>(List.of(calibration));
        int root = chronology.topology().root();
        if (chronology.treePrior().needsRootMaximum() && (calibration.node() != root || Double.isInfinite(calibration.bounds().max()))) {
            Calibration bounding = chronology.calibrations().stream().filter(other -> other.node() == root).min(Comparator.comparingDouble(other -> other.bounds().max())).orElseThrow();
            String maximum = "U(" + Numbers.exact(bounding.bounds().max()) + ")";
            kept.add(bounding.with(Providers.only(job, DensityParser.class).parse(maximum, job), maximum));
        }
        Chronology lone = chronology.withCalibrations(kept);
        int[] node = {calibration.node()};
        // Each ranking of the uncalibrated ages has the mass 1 under the conditional prior, and their number is then fixed.
        Optional<EffectivePrior.Marginals> direct = chronology.treePrior().conditionsOnCalibrations() && !chronology.hasTies()
                ? MarginalPriors.refined(lone, node, List.of(Lattice.typical(lone, new AgeGrid(lone, 1))), false)
                : Optional.empty();
        return direct.orElseGet(() -> MarginalPriors.of(lone, node, seed, ess / 4, job)).of(calibration.node());
    }

    private List<String> causes(int k, Density alone) {
        Calibration calibration = chronology.calibrations().get(k);
        List<String> causes = new ArrayList<>();
        if (DensityFigures.distance(calibration.density(), alone) >= DensityFigures.LARGE_GAP / 2) {
            causes.add(chronology.treePrior().conditionsOnCalibrations() ? "the root's maximum" : "the " + chronology.treePrior().name() + " tree prior");
        }
        pulls = pulls.length == 0 ? pulls() : pulls;
        List<String> others = IntStream.range(0, nodes.length)
                .filter(j -> j != k && pulls[j][k] >= NOTABLE)
                .boxed()
                .sorted(Comparator.comparingDouble(j -> -pulls[j][k]))
                .limit(MOST_CAUSES)
                .map(j -> chronology.calibrations().get(j).label())
                .toList();
        causes.addAll(others);
        if (causes.isEmpty()) {
            causes.add("the other calibrations together with the " + chronology.treePrior().name() + " tree prior");
        }
        return causes;
    }

    /**
     * Makes each calibration flat in turn, and measures how far each other marginal then moves toward its specified
     * density. The tree prior's parameters stay at their peak, and any coupling is left out: this only ranks causes.
     */
    private double[][] pulls() {
        AgeGrid grid = new AgeGrid(chronology, 1);
        List<Lattice.Point> peak = List.of(Lattice.of(chronology, grid).stream().findFirst().orElseGet(() -> Lattice.typical(chronology, grid)));
        MarkovField field = new MarkovField(chronology, grid, nodes, !peak.get(0).density().isCoupled());
        double[][] before = field.over(peak).heights();
        double[][] found = new double[nodes.length][nodes.length];
        for (int j = 0; j < nodes.length; j++) {
            Calibration relaxed = chronology.calibrations().get(j);
            double[] factor = field.factors[nodes[j]];
            field.factors[nodes[j]] = Arrays.stream(grid.ages)
                    .map(age -> chronology.calibrations().stream().filter(other -> other.node() == relaxed.node() && !other.equals(relaxed)).mapToDouble(other -> other.density().logDensity(age)).sum())
                    .toArray();
            double[][] after = field.over(peak).heights();
            field.factors[nodes[j]] = factor;
            for (int k = 0; k < nodes.length; k++) {
                found[j][k] = pull(k, new GridDensity(grid.ages, before[k]), new GridDensity(grid.ages, after[k]));
            }
        }
        return found;
    }

    /** The largest change of the CDF in the direction in which the effective one is off. */
    private double pull(int k, Density with, Density without) {
        double[] quantiles = specifiedQuantiles.computeIfAbsent(k, key -> {
            Quadrature integral = new Quadrature(chronology.calibrations().get(k).density());
            return IntStream.range(1, 20).mapToDouble(i -> integral.quantile(i / 20.0)).toArray();
        });
        double largest = 0;
        for (int i = 0; i < quantiles.length; i++) {
            double off = joint.of(nodes[k]).cdf(quantiles[i]) - (i + 1) / 20.0;
            largest = Math.max(largest, Math.min(Math.abs(off), Math.signum(off) * (with.cdf(quantiles[i]) - without.cdf(quantiles[i]))));
        }
        return largest;
    }

    

    /** A large gap in words. */
    static String explain(Finding finding) {
        Density specified = finding.calibration().density();
        Density effective = finding.effective();
        double spread = specified.quantile(0.75) - specified.quantile(0.25);
        double shift = effective.quantile(0.5) - specified.quantile(0.5);
        String how = Math.abs(shift) > 0.1 * spread ? (shift > 0 ? "older" : "younger") : effective.quantile(0.75) - effective.quantile(0.25) < spread ? "narrower" : "wider";
        return finding.calibration().label() + " is in effect " + how + " than specified (median " + Numbers.rounded(effective.quantile(0.5), 4) + ", not "
                + Numbers.rounded(specified.quantile(0.5), 4) + "), because of " + String.join(" and ", finding.causes()) + ".";
    }
}
