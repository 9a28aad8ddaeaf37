package org.varve.inference.peaks;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.statistics.Sample;

/** Empty ranges between the values that scouts gave one landmark. */
final class Gaps {
    /** Scouts that stay more of their own steps apart than this are on different peaks. */
    static final double APART = 2;

    /** A series whose steps are this share of its range has nearly independent values. It shows its whole peak, so a smaller gap counts. */
    private static final double QUICK = 0.3;

    private static final double STEP_IF_QUICK = 0.25;

    private Gaps() {}

    /** In the two series' steps. Their ends are left out, where a break does not show. */
    static double between(double[] first, double[] second) {
        return distance(inner(first), inner(second)) / (step(first) + step(second));
    }

    /** Whether all of a series up to some place is apart from all after it. */
    static boolean isBroken(double[] series) {
        int place = IntStream.range(2, series.length - 1)
                .boxed()
                .max(Comparator.comparingDouble(i -> Math.abs(series[i] - series[i - 1])))
                .orElseThrow();
        double[] before = Arrays.copyOf(series, place);
        double[] after = Arrays.copyOfRange(series, place, series.length);
        double step = step(before.length > after.length ? before : after);
        return step > 0 && distance(before, after) > 2 * APART * step;
    }

    /** Whether some values between the medians of two series leave no gap that would set those apart. */
    static boolean isFilled(double[] first, double[] second, double[] values) {
        double[] ends = DoubleStream.of(new Sample(first).quantile(0.5), new Sample(second).quantile(0.5))
                .sorted()
                .toArray();
        double[] within = Stream.of(first, second, values)
                .flatMapToDouble(Arrays::stream)
                .filter(value -> value >= ends[0] && value <= ends[1])
                .sorted()
                .toArray();
        double widest = APART * (step(first) + step(second));
        return IntStream.range(1, within.length).allMatch(i -> within[i] - within[i - 1] <= widest);
    }

    private static double[] inner(double[] series) {
        return Arrays.copyOfRange(series, 1, series.length - 1);
    }

    private static double distance(double[] first, double[] second) {
        return Arrays.stream(first)
                .flatMap(own -> Arrays.stream(second).map(theirs -> Math.abs(own - theirs)))
                .min()
                .orElseThrow();
    }

    private static double step(double[] series) {
        double step = new Sample(IntStream.range(1, series.length)
                        .mapToDouble(i -> Math.abs(series[i] - series[i - 1]))
                        .toArray())
                .quantile(0.75);
        Sample all = new Sample(series);
        return step > QUICK * (all.quantile(0.95) - all.quantile(0.05)) ? STEP_IF_QUICK * step : step;
    }
}
