package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Which scouts stand for peaks of their own. */
final class Survivors {
    private static final int MOST_PEAKS = 12;

    /** A record that is cut keeps a third of its positions, and at least so many. */
    private static final int FEWEST_POSITIONS = 4;

    private Survivors() {}

    /** Those that are not negligible beside any other, the highest first. */
    static List<Peak> viable(List<Peak> scouts) {
        List<Peak> sorted = scouts.stream()
                .sorted(Comparator.comparingDouble(scout -> -scout.logDensity.mean))
                .toList();
        List<Peak> viable = sorted.stream()
                .filter(scout -> sorted.stream().noneMatch(scout::isNegligibleBeside))
                .toList();
        return viable.isEmpty() ? sorted.subList(0, 1) : viable;
    }

    /**
     * Those with ages, or with a firm clade, that no earlier one has. Jumps combine the clades of several. A scout that strayed into
     * such a clade must not stand for both sides, so that part is cut from its record.
     */
    static List<Peak> distinct(List<Peak> scouts) {
        List<Peak> kept = new ArrayList<>();
        for (Peak scout : scouts) {
            boolean newAges = kept.stream()
                    .allMatch(other -> IntStream.range(0, scout.landmarks.length)
                            .anyMatch(mark -> scout.gap(other, mark) > Gaps.APART));
            boolean newClade = scout.firmClades()
                    .anyMatch(clade -> kept.stream().allMatch(other -> atMostStrayedInto(other, clade)));
            if ((newAges || newClade) && kept.size() < MOST_PEAKS) {
                kept.replaceAll(other -> withoutVisits(other, scout));
                kept.add(scout);
            }
        }
        return kept;
    }

    private static boolean atMostStrayedInto(Peak scout, long clade) {
        return scout.visits(clade) < Scouts.TRIALS
                && isEnough(Math.round((1 - scout.frequency(clade)) * scout.positions.size()), scout);
    }

    /** A position is on the host's peak if it has half of the clades that set the two apart. */
    private static Peak withoutVisits(Peak visitor, Peak host) {
        List<Long> foreign = host.firmClades()
                .filter(clade -> atMostStrayedInto(visitor, clade))
                .toList();
        int[] rest = IntStream.range(0, visitor.positions.size())
                .filter(position -> 2
                                * foreign.stream()
                                        .filter(clade -> visitor.has(position, clade))
                                        .count()
                        < foreign.size())
                .toArray();
        return rest.length < visitor.positions.size() && isEnough(rest.length, visitor) ? visitor.cutTo(rest) : visitor;
    }

    private static boolean isEnough(long positions, Peak whole) {
        return positions >= Math.max(FEWEST_POSITIONS, whole.positions.size() / 3);
    }
}
