package org.varve.priors;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.density.DensityParser;
import org.varve.api.density.Quadrature;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.domain.DensityFigures;
import org.varve.runs.Providers;
import org.varve.text.Numbers;

/** Why each calibration's effective prior is not the specified one. */
final class Diagnosis {
    private static final int POINTS = 25;

    /** Another calibration is named if its specified age and this one's are out of order at least this often. */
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

    private final AgeOrder order;

    private final Job job;
    private final Map<Calibration, Quadrature> integrals = new HashMap<>();

    /** Alone, each calibration keeps every constraint on the topology, and no relative age. */
    Diagnosis(Model model, EffectivePrior.Marginals joint, long seed, int ess, Job job) {
        chronology = model.chronology();
        this.job = job;
        order = new AgeOrder(model);
        chronology
                .calibrations()
                .forEach(calibration ->
                        add(calibration, alone(model, calibration, seed, ess), joint.of(calibration.ancestor())));
    }

    private void add(Calibration calibration, Density alone, Density effective) {
        double distance = DensityFigures.distance(calibration.density().specified(), effective);
        findings.add(new Finding(
                calibration,
                alone,
                effective,
                distance,
                distance < DensityFigures.LARGE_GAP ? List.of() : causes(calibration, alone, effective)));
    }

    /** A calibration with no other, but for the root's maximum where the tree prior needs one. */
    private List<Calibration> withRootMaximum(Calibration calibration) {
        List<Calibration> kept = new ArrayList<>(List.of(calibration));
        int root = chronology.topology().root();
        if (chronology.treePrior().needsRootMaximum()
                && (chronology.node(calibration) != root
                        || Double.isInfinite(calibration.bounds().max()))) {
            Calibration bounding = chronology.calibrations().stream()
                    .filter(other -> chronology.node(other) == root)
                    .min(Comparator.comparingDouble(other -> other.bounds().max()))
                    .orElseThrow();
            String maximum = "U(" + Numbers.exact(bounding.bounds().max()) + ")";
            kept.add(bounding.with(Providers.only(job, DensityParser.class).parse(maximum, job), maximum));
        }
        return kept;
    }

    private Density alone(Model model, Calibration calibration, long seed, int ess) {
        Chronology lone =
                chronology.withCalibrations(withRootMaximum(calibration)).withRelativeAges(List.of());
        List<Ancestor> node = List.of(calibration.ancestor());
        EffectivePrior effective = Providers.only(job, EffectivePrior.class);
        // Each ranking of the uncalibrated ages has the mass 1 under the conditional prior, and their number is then
        // fixed.
        GridPriors grid = new GridPriors(lone, node, false, job);
        Optional<EffectivePrior.Marginals> direct = effective instanceof MarginalPriors
                        && model.trees().fixed()
                        && chronology.treePrior().conditionsOnCalibrations()
                        && !chronology.hasTies()
                ? grid.refined(
                                List.of(Lattice.typical(lone, new AgeGrid(lone, 1))),
                                Double.POSITIVE_INFINITY,
                                KeptPriors.NOWHERE)
                        .map(densities -> grid.marginals(node, densities))
                : Optional.empty();
        return direct.orElseGet(() -> effective.compute(
                        new Model(model.trees(), new Branches.Dated(lone, model.clocks()), model.data()),
                        node,
                        seed,
                        ess / 4,
                        job))
                .of(calibration.ancestor());
    }

    /** The tree prior is a cause if it alone shifts the age that way; a calibration is if it collides from the other side. */
    private List<String> causes(Calibration calibration, Density alone, Density effective) {
        int direction = direction(calibration.density().specified(), effective);
        List<String> causes = new ArrayList<>();
        if (!chronology.treePrior().conditionsOnCalibrations()
                && DensityFigures.distance(calibration.density().specified(), alone) >= DensityFigures.LARGE_GAP / 2
                && direction * direction(calibration.density().specified(), alone) >= 0) {
            causes.add("the " + chronology.treePrior().name() + " tree prior");
        }
        Map<String, Double> collisions = new LinkedHashMap<>();
        chronology.calibrations().stream()
                .filter(other -> !other.equals(calibration))
                .forEach(other -> collisions.put(other.label(), collision(calibration, other, direction)));
        collisions.entrySet().stream()
                .filter(entry -> entry.getValue() >= NOTABLE)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_CAUSES)
                .forEach(entry -> causes.add(entry.getKey()));
        chronology.relativeAges().stream()
                .filter(pair -> (direction >= 0
                                && order.isAtOrBelow(pair.older().ancestor(), calibration.ancestor()))
                        || (direction <= 0
                                && order.isAtOrBelow(
                                        calibration.ancestor(), pair.younger().ancestor())))
                .filter(pair -> !calibration
                        .ancestor()
                        .isAlwaysRoot(chronology.topology().tips()))
                .limit(MOST_CAUSES)
                .forEach(pair -> causes.add("the relative age '" + pair.label() + "'"));
        if (causes.isEmpty()) {
            causes.add("the other calibrations, through the "
                    + chronology.treePrior().name() + " tree prior");
        }
        return causes;
    }

    /** The chance that two specified ages are out of order, if that pushes the first in this direction; 1 on one node. */
    private double collision(Calibration calibration, Calibration other, int direction) {
        if (order.isSameNode(calibration, other)) {
            return 1;
        }
        boolean pushesOlder = direction >= 0 && order.isAtOrBelow(other, calibration);
        if (!pushesOlder && !(direction <= 0 && order.isAtOrBelow(calibration, other))) {
            return 0;
        }
        Quadrature ancestor = integrals.computeIfAbsent(
                pushesOlder ? calibration : other,
                key -> new Quadrature(key.density().specified()));
        Quadrature descendant = integrals.computeIfAbsent(
                pushesOlder ? other : calibration,
                key -> new Quadrature(key.density().specified()));
        return IntStream.range(0, POINTS)
                        .mapToDouble(i -> 1 - descendant.cdf(ancestor.quantile((i + 0.5) / POINTS)))
                        .sum()
                / POINTS;
    }

    /** 1 if the second density is clearly older than the first, -1 if younger, and otherwise 0. */
    private static int direction(Density specified, Density effective) {
        double shift = effective.quantile(0.5) - specified.quantile(0.5);
        return Math.abs(shift) > 0.1 * spread(specified) ? (int) Math.signum(shift) : 0;
    }

    private static double spread(Density density) {
        return density.quantile(0.75) - density.quantile(0.25);
    }

    /** A large gap in words. */
    static String explain(Finding finding) {
        Density specified = finding.calibration().density().specified();
        Density effective = finding.effective();
        int direction = direction(specified, effective);
        String how = direction > 0
                ? "older"
                : direction < 0 ? "younger" : spread(effective) < spread(specified) ? "narrower" : "wider";
        return finding.calibration().label() + " is in effect " + how + " than specified (median "
                + Numbers.rounded(effective.quantile(0.5), 4) + ", not " + Numbers.rounded(specified.quantile(0.5), 4)
                + "), because of " + String.join(", ", finding.causes()) + ".";
    }
}
