package org.varve.inference.moves;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Shares the extra tries of a tour out among the clades that mix slowly. See "Efforts" in docs/methods.md. */
public final class SlowClades {

    /** The most that the extra tries may add to a tour, as a share of it. */
    private static final double MOST_EXTRA = 0.8;

    /**
     * One that was seen.
     *
     * @param key one of {@link Efforts#keys}
     * @param taxa of a split, the side without the first taxon
     * @param time its autocorrelation time without extra tries, or 0 if that does not matter
     */
    public record Clade(long key, BitSet taxa, double time) {}

    private SlowClades() {}

    /** The time that all clades are brought down to rises from {@code leastAim} until the tries fit. */
    public static Map<Long, Double> efforts(
            List<Clade> seen, double leastAim, double mostEffort, ToDoubleFunction<Efforts> meanEffort) {

        Map<Long, Double> times = new LinkedHashMap<>();
        for (Clade slow : seen) {
            // A clade comes back no sooner than those that take its place leave.
            for (int k = 0; slow.time > leastAim && k < seen.size(); k++) {
                if (seen.get(k).key == slow.key || conflict(seen.get(k).taxa, slow.taxa)) {
                    times.merge(seen.get(k).key, Math.min(slow.time, 2 * mostEffort * leastAim), Math::max);
                }
            }
        }
        for (double aim = leastAim; ; aim *= 1.2) {
            Map<Long, Double> efforts = new LinkedHashMap<>();
            for (Map.Entry<Long, Double> entry : times.entrySet()) {
                if (entry.getValue() > aim) {
                    efforts.put(entry.getKey(), Math.min(mostEffort, entry.getValue() / aim));
                }
            }
            if (meanEffort.applyAsDouble(Efforts.EVEN.withClades(efforts)) <= 1 + MOST_EXTRA) {
                return efforts;
            }
        }
    }

    private static boolean conflict(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.and(second);
        return !both.isEmpty() && !both.equals(first) && !both.equals(second);
    }
}
