package org.varve.priors;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.density.Quadrature;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.domain.AgeBounds;
import org.varve.statistics.Sample;

/** The pairs of calibrations whose specified densities no joint prior can have as its marginals. */
final class Conflicts {
    /** Less of a violation than this, in probability, is within what a match is asked to reach. */
    private static final double SLACK = 0.01;

    private static final int POINTS = 100;

    /** Indices of calibrations: the first is on the same node as the second, or below it. */
    record Pair(int younger, int older, String why) {}

    private Conflicts() {}

    static List<Pair> of(Chronology chronology) {
        List<Calibration> calibrations = chronology.calibrations();
        List<Quadrature> integrals = calibrations.stream()
                .map(calibration -> new Quadrature(calibration.density()))
                .toList();
        AgeBounds order = new AgeBounds(chronology);
        List<Pair> pairs = new ArrayList<>();
        for (int older = 0; older < calibrations.size(); older++) {
            int node = chronology.owners()[chronology.node(calibrations.get(older))];
            BitSet below = order.allYounger(node);
            Quadrature ancestor = integrals.get(older);
            double[] ages = IntStream.range(0, POINTS)
                    .mapToDouble(i -> ancestor.quantile((i + 0.5) / POINTS))
                    .toArray();
            for (int younger = 0; younger < calibrations.size(); younger++) {
                int other = chronology.owners()[chronology.node(calibrations.get(younger))];
                if (other == node ? younger >= older : !below.get(other)) {
                    continue;
                }
                // A descendant is younger in every draw, so its CDF must lie above its ancestor's.
                Quadrature descendant = integrals.get(younger);
                Sample lead = new Sample(IntStream.range(0, POINTS)
                        .mapToDouble(i -> descendant.cdf(ages[i]) - (i + 0.5) / POINTS)
                        .toArray());
                boolean alike = Math.max(-lead.quantile(0), lead.quantile(1)) < SLACK;
                if (other == node && !alike) {
                    pairs.add(new Pair(younger, older, "they date one node with different densities"));
                } else if (other != node && (alike || lead.quantile(0) < -SLACK)) {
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
