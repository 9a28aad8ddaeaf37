package org.varve.crossvalidation;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.density.Range;

/**
 * Which of several suspects are wrong. One wrong minimum pushes sound nodes over their maxima, and one wrong maximum puts sound
 * minima out of reach, so each side of a conflict fails when it is left out alone.
 */
final class Blame {
    /** The prior odds that a calibration is wrong. */
    private static final double ODDS = 0.05;

    private Blame() {}

    /**
     * The probability that each is wrong, given that some is. A draw from a run without them all is explained by just those being
     * wrong whose bounds it breaks, and so counts by their prior odds.
     *
     * @param ages by suspect, then by draw
     */
    static double[] of(List<Range> bounds, List<double[]> ages) {
        double[] weights = new double[bounds.size()];
        double total = 0;
        int draws = ages.stream().mapToInt(own -> own.length).min().orElse(0);
        for (int i = 0; i < draws; i++) {
            int draw = i;
            int[] broken = IntStream.range(0, weights.length)
                    .filter(k -> ages.get(k)[draw] < bounds.get(k).min()
                            || ages.get(k)[draw] > bounds.get(k).max())
                    .toArray();
            double weight = broken.length == 0 ? 0 : Math.pow(ODDS, broken.length);
            total += weight;
            Arrays.stream(broken).forEach(k -> weights[k] += weight);
        }
        double sum = total;
        return Arrays.stream(weights).map(weight -> sum > 0 ? weight / sum : 1).toArray();
    }
}
