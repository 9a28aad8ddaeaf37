package org.varve.inference.state;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Tip;
import org.varve.domain.AgeBounds;
import org.varve.text.Spelling;

/** Draws ages that every calibration allows, spread out so that chains start apart. */
public final class StartingAges {
    private static final int ATTEMPTS = 200;
    private static final int TRIES_PER_NODE = 200;

    private final Chronology chronology;
    private final AgeBounds bounds;
    private final Map<Integer, List<Calibration>> calibrations;
    private final int[] heights;
    private final RandomGenerator random;

    private StartingAges(Chronology chronology, RandomGenerator random) {
        this.chronology = chronology;
        this.random = random;
        bounds = new AgeBounds(chronology);
        calibrations = chronology.calibrations().stream()
                .collect(Collectors.groupingBy(calibration -> chronology.owners()[chronology.node(calibration)]));
        heights = new int[chronology.topology().nodes()];
        int[] order = bounds.oldestFirst();
        for (int i = order.length - 1; i >= 0; i--) {
            heights[order[i]] = 1
                    + bounds.younger(order[i]).stream()
                            .mapToInt(child -> heights[child])
                            .max()
                            .orElse(0);
        }
    }

    public static double[] draw(Chronology chronology, RandomGenerator random) {
        return new StartingAges(chronology, random).draw();
    }

    private double[] draw() {
        double[] ages = new double[heights.length];
        int stuck = -1;
        // Only a density with gaps in its support can need a second attempt.
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            stuck = fill(ages);
            if (stuck < 0) {
                Arrays.setAll(ages, node -> ages[chronology.owners()[node]]);
                chronology.tips().sites().forEach(site -> drawSite(site, ages));
                return ages;
            }
        }
        List<Calibration> culprits = calibrations.getOrDefault(stuck, chronology.calibrations());
        throw culprits.get(0)
                .location()
                .error(
                        "No age satisfies both "
                                + Spelling.list(culprits.stream()
                                        .map(Calibration::label)
                                        .toList()) + " and the calibrations above and below it.",
                        "Widen the densities, or check the gaps between a mixture's parts.");
    }

    /** The nodes are older than the site's minimum, so there is room below them. */
    private void drawSite(List<Tip> site, double[] ages) {
        Tip first = site.get(0);
        double ceiling = site.stream()
                .mapToDouble(tip -> ages[chronology.topology().parent(tip.taxon())])
                .reduce(first.range().max(), Math::min);
        double age = first.density()
                .map(density -> {
                    double low = density.cdf(first.range().min());
                    return density.quantile(low + (density.cdf(ceiling) - low) * random.nextDouble(0.1, 0.9));
                })
                .orElse(first.range().min());
        site.forEach(tip -> ages[tip.taxon()] = age);
    }

    /** Returns the node for which no age was found, or -1. */
    private int fill(double[] ages) {
        double[] ceilings = new double[ages.length];
        Arrays.fill(ceilings, Double.POSITIVE_INFINITY);
        for (int node : bounds.oldestFirst()) {
            double floor = bounds.of(node).min();
            double ceiling = Math.min(ceilings[node], bounds.of(node).max());
            boolean allowed = false;
            for (int tries = 0; tries < TRIES_PER_NODE && !allowed; tries++) {
                // The oldest of h uniform ages leaves room for the h - 1 nodes below.
                double fraction = Math.pow(random.nextDouble(0.1, 0.9), 1.0 / heights[node]);
                double top = Double.isFinite(ceiling) ? ceiling : 2 * Math.max(floor, typicalAge());
                double age = floor
                        + (top - floor)
                                * (tries == 0 && node != ages.length - 1
                                        ? fraction
                                        : random.nextDouble(tries == 0 ? 0.2 : 0, 1));
                ages[node] = age;
                allowed = age > floor
                        && age < ceiling
                        && calibrations.getOrDefault(node, List.of()).stream()
                                .allMatch(calibration ->
                                        Double.isFinite(calibration.density().logDensity(age)));
            }
            if (!allowed) {
                return node;
            }
            bounds.younger(node).forEach(child -> ceilings[child] = Math.min(ceilings[child], ages[node]));
        }
        return -1;
    }

    private double typicalAge() {
        return chronology.calibrations().stream()
                .mapToDouble(calibration -> calibration.density().quantile(0.5))
                .max()
                .orElse(1);
    }
}
