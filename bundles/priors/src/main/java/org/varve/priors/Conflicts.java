package org.varve.priors;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.density.Quadrature;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.statistics.Sample;

/** The pairs of calibrations whose specified densities no joint prior can have as its marginals. */
final class Conflicts {
    /** Less of a violation than this, in probability, is within what a match is asked to reach. */
    private static final double SLACK = 0.01;

    private static final int POINTS = 100;

    /** Indices of calibrations: the first is on the same node as the second, or below it. */
    record Pair(int younger, int older, String why) {}

    private Conflicts() {}

    static List<Pair> of(Model model) {
        List<Calibration> calibrations = model.calibrations();
        List<Quadrature> integrals = calibrations.stream()
                .map(calibration -> new Quadrature(calibration.density()))
                .toList();
        AgeOrder order = new AgeOrder(model);
        List<Pair> pairs = new ArrayList<>();
        for (int older = 0; older < calibrations.size(); older++) {

            Quadrature ancestor = integrals.get(older);
            double[] ages = IntStream.range(0, POINTS)
                    .mapToDouble(i -> ancestor.quantile((i + 0.5) / POINTS))
                    .toArray();
            for (int younger = 0; younger < calibrations.size(); younger++) {
                boolean same = order.isSameNode(calibrations.get(younger), calibrations.get(older));
                if (same ? younger >= older : !order.isAtOrBelow(calibrations.get(younger), calibrations.get(older))) {
                    continue;
                }
                // A descendant is younger in every draw, so its CDF must lie above its ancestor's.
                Quadrature descendant = integrals.get(younger);
                Sample lead = new Sample(IntStream.range(0, POINTS)
                        .mapToDouble(i -> descendant.cdf(ages[i]) - (i + 0.5) / POINTS)
                        .toArray());
                boolean alike = Math.max(-lead.quantile(0), lead.quantile(1)) < SLACK;
                if (same && !alike) {
                    pairs.add(new Pair(younger, older, "they date one node with different densities"));
                } else if (!same && (alike || lead.quantile(0) < -SLACK)) {
                    pairs.add(new Pair(
                            younger,
                            older,
                            alike
                                    ? "they have the same density, but the first must be younger"
                                    : "the first must be younger, but its specified ages are in part older"));
                }
            }
        }
        return pairs;
    }
}
