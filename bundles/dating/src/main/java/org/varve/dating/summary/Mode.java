package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.density.Range;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;

/**
 * One peak of an age's draws.
 *
 * @param share of the draws that lie between the valleys on either side
 * @param hpd the shortest interval that holds 95% of those
 */
public record Mode(MonteCarlo share, double mean, Range hpd) {
    private static final int SMALLEST_WINDOW = 16;

    /**
     * The peaks, the youngest first; none if there is only one. A valley is a window of the sorted log ages that is several
     * times as wide as one with as many draws on each side of it. The factor is what chance could not give so many draws.
     */
    public static List<Mode> of(double[][] chains, double ess) {
        double[] sorted =
                Arrays.stream(chains).flatMapToDouble(Arrays::stream).sorted().toArray();
        double[] logs = Arrays.stream(sorted).map(Math::log).toArray();
        // Chains that keep to different peaks have no ESS, and a narrow peak has many repeats only if they are stuck.
        int window = (int) Math.max(
                SMALLEST_WINDOW,
                Math.min(logs.length / 25.0, Math.max(logs.length / 200.0, 4 * logs.length / Math.max(1, ess))));
        List<Integer> cuts = new ArrayList<>(List.of(0));
        divide(logs, 0, logs.length, window, cuts);
        cuts.add(logs.length);
        return IntStream.range(1, cuts.size() > 2 ? cuts.size() : 0)
                .mapToObj(i -> {
                    double from = sorted[cuts.get(i - 1)];
                    double to = sorted[cuts.get(i) - 1];
                    Sample own = new Sample(Arrays.copyOfRange(sorted, cuts.get(i - 1), cuts.get(i)));
                    double[][] inside = Arrays.stream(chains)
                            .map(chain -> Arrays.stream(chain)
                                    .map(age -> age >= from && age <= to ? 1 : 0)
                                    .toArray())
                            .toArray(double[][]::new);
                    return new Mode(MonteCarlo.of(inside), own.mean(), own.hpd());
                })
                .toList();
    }

    /** Cuts at the deepest valley of any scale, if there is one, and then on each side of it. */
    private static void divide(double[] logs, int from, int to, int smallest, List<Integer> cuts) {
        double deepest = 1;
        int cut = -1;
        for (int window = smallest; 3 * window <= to - from; window *= 3) {
            int count = to - from - window;
            int size = window;
            double[] widths = IntStream.range(0, count)
                    .mapToDouble(i -> logs[from + i + size] - logs[from + i])
                    .toArray();
            double[] before = narrowest(widths, 0, 1);
            double[] after = narrowest(widths, count - 1, -1);
            double chance = Math.max(2.5, Math.exp(1.9 * Math.sqrt((double) smallest / window)));
            for (int i = window; i + window < count; i++) {
                double depth = widths[i] / Math.max(before[i - window], after[i + window]) / chance;
                if (depth > deepest && Double.isFinite(depth)) {
                    deepest = depth;
                    cut = IntStream.rangeClosed(from + i + 1, from + i + window)
                            .reduce((one, other) ->
                                    logs[one] - logs[one - 1] >= logs[other] - logs[other - 1] ? one : other)
                            .orElseThrow();
                }
            }
        }
        if (cut >= 0) {
            divide(logs, from, cut, smallest, cuts);
            cuts.add(cut);
            divide(logs, cut, to, smallest, cuts);
        }
    }

    /** The least width so far, going from one end. */
    private static double[] narrowest(double[] widths, int start, int step) {
        double[] least = widths.clone();
        for (int i = start + step; i >= 0 && i < least.length; i += step) {
            least[i] = Math.min(least[i], least[i - step]);
        }
        return least;
    }
}
