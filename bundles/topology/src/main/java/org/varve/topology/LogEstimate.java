package org.varve.topology;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.statistics.MonteCarlo;

/**
 * A logarithm with its error, kept by source, so that the error of a difference counts shared draws rightly.
 *
 * @param influences by sample, chain and draw: to first order, the error is the sum over samples of their means
 * @param errors the signed standard errors that independent estimates add
 */
record LogEstimate(double value, Map<String, double[][]> influences, Map<String, Double> errors) {
    static final LogEstimate UNKNOWN = exact(Double.NaN);

    static LogEstimate exact(double value) {
        return new LogEstimate(value, Map.of(), Map.of());
    }

    /** The log of a mean of draws; unknown if they are all 0. */
    static LogEstimate ofMean(String source, double[][] draws) {
        double mean =
                Arrays.stream(draws).flatMapToDouble(Arrays::stream).average().orElseThrow();
        return mean == 0 ? UNKNOWN : new LogEstimate(Math.log(mean), Map.of(source, scaled(draws, 1 / mean)), Map.of());
    }

    private static double[][] scaled(double[][] draws, double factor) {
        return Arrays.stream(draws)
                .map(chain -> Arrays.stream(chain).map(draw -> draw * factor).toArray())
                .toArray(double[][]::new);
    }

    boolean isKnown() {
        return Double.isFinite(value);
    }

    LogEstimate plus(LogEstimate other) {
        return add(other, 1);
    }

    LogEstimate minus(LogEstimate other) {
        return add(other, -1);
    }

    private LogEstimate add(LogEstimate other, int sign) {
        Map<String, double[][]> joined = new TreeMap<>(influences);
        other.influences.forEach((source, draws) -> joined.merge(source, scaled(draws, sign), (own, added) -> {
            IntStream.range(0, own.length)
                    .forEach(chain -> Arrays.setAll(added[chain], i -> own[chain][i] + added[chain][i]));
            return added;
        }));
        Map<String, Double> summed = new TreeMap<>(errors);
        other.errors.forEach((source, error) -> summed.merge(source, sign * error, Double::sum));
        return new LogEstimate(value + sign * other.value, joined, summed);
    }

    double standardError() {
        return !isKnown()
                ? Double.NaN
                : Math.sqrt(DoubleStream.concat(
                                influences.values().stream()
                                        .mapToDouble(
                                                draws -> MonteCarlo.of(draws).standardError()),
                                errors.values().stream().mapToDouble(Double::doubleValue))
                        .map(error -> error * error)
                        .sum());
    }
}
