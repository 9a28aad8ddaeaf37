package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/**
 * A calibration's density in outline, on the scale of log ages: equally many quantiles of each part, whatever its weight,
 * and a wide tail. Leaps draw from it, and scouts start in its bulks.
 */
public final class CalibrationSketch {
    private static final int BINS = 12;
    private static final double OUTERMOST = 0.01;
    private static final double TAIL_SHARE = 0.2;
    private static final double TAIL_SCALE = 0.5;

    /** A bin this many times as wide as those on both sides lies between two peaks. */
    private static final double GAP = 6;

    /** By part, the edges of its bins. */
    private final double[][] edges;

    private final double centre;
    private final List<Range> bulks = new ArrayList<>();

    public CalibrationSketch(Density density) {
        edges = leaves(density)
                .map(CalibrationSketch::logQuantiles)
                .filter(own -> own[BINS] > own[0])
                .toArray(double[][]::new);
        centre =
                Arrays.stream(edges).mapToDouble(own -> own[BINS / 2]).average().orElse(0);
        Arrays.stream(edges)
                .flatMap(CalibrationSketch::bulksOf)
                .sorted(Comparator.comparingDouble(Range::min))
                .forEach(next -> {
                    Range last = bulks.isEmpty() ? null : bulks.get(bulks.size() - 1);
                    if (last != null && next.min() < last.max()) {
                        bulks.set(bulks.size() - 1, new Range(last.min(), Math.max(last.max(), next.max())));
                    } else {
                        bulks.add(next);
                    }
                });
    }

    private static Stream<Density> leaves(Density density) {
        return density.parts().isEmpty()
                ? Stream.of(density)
                : density.parts().stream().flatMap(part -> leaves(part.density()));
    }

    private static double[] logQuantiles(Density part) {
        double negative = part.support().min() < 0 ? part.cdf(0) : 0;
        return IntStream.rangeClosed(0, BINS)
                .mapToDouble(k -> OUTERMOST + (1 - 2 * OUTERMOST) * k / BINS)
                .map(share -> Math.log(part.quantile(negative + (1 - negative) * share)))
                .toArray();
    }

    /** The ages between a part's inner quantiles, divided at any gap. */
    private static Stream<Range> bulksOf(double[] edges) {
        double[] widths = IntStream.range(0, BINS)
                .mapToDouble(k -> edges[k + 1] - edges[k])
                .toArray();
        Stream.Builder<Range> bulks = Stream.builder();
        int start = 1;
        for (int k = 2; k < BINS - 2; k++) {
            if (k > start && widths[k] > GAP * Math.max(widths[k - 1], widths[k + 1])) {
                bulks.add(new Range(Math.exp(edges[start]), Math.exp(edges[k])));
                start = k + 1;
            }
        }
        return bulks.add(new Range(Math.exp(edges[start]), Math.exp(edges[BINS - 1])))
                .build();
    }

    /** The separate ranges of ages that hold most of a part, rising. */
    public List<Range> bulks() {
        return bulks;
    }

    /** The range of log ages that its parts span. */
    double width() {
        DoubleSummaryStatistics all =
                Arrays.stream(edges).flatMapToDouble(Arrays::stream).summaryStatistics();
        return edges.length == 0 ? 0 : all.getMax() - all.getMin();
    }

    double draw(RandomGenerator random) {
        double uniform = random.nextDouble();
        if (edges.length == 0 || random.nextDouble() < TAIL_SHARE) {
            return centre + TAIL_SCALE * Math.log(uniform / (1 - uniform));
        }
        double[] own = edges[random.nextInt(edges.length)];
        int bin = random.nextInt(BINS);
        return own[bin] + uniform * (own[bin + 1] - own[bin]);
    }

    /** The density of {@link #draw}. */
    double density(double logAge) {
        double power = Math.exp(-Math.abs(logAge - centre) / TAIL_SCALE);
        double density = (edges.length == 0 ? 1 : TAIL_SHARE) * power / (TAIL_SCALE * (1 + power) * (1 + power));
        for (double[] own : edges) {
            if (logAge > own[0] && logAge < own[BINS]) {
                int bin = 0;
                while (own[bin + 1] <= logAge) {
                    bin++;
                }
                density += (1 - TAIL_SHARE) / (edges.length * BINS * (own[bin + 1] - own[bin]));
            }
        }
        return density;
    }
}
