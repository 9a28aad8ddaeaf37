package org.varve.priors;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Quadrature;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;

/** Ages at which messages are tabulated: dense where any calibration has mass, and on both sides of every jump. */
final class AgeGrid {
    private static final double BESIDE = 1e-9;
    private static final double YOUNGEST = 1e-7;
    private static final double OLDEST = 1e4;
    private static final double FEW_TIPS = 150;

    final double[] ages;

    /** Each doubling of {@code resolution} halves the spacing everywhere. */
    AgeGrid(Chronology chronology, int resolution) {
        this(chronology, resolution, List.of());
    }

    /** The same, and dense too where these marginals have mass. */
    AgeGrid(Chronology chronology, int resolution, List<Density> narrow) {
        DoubleStream.Builder points = DoubleStream.builder();
        narrow.forEach(
                density -> probabilities(resolution).map(density::quantile).forEach(points));
        double scale = 0;
        double top = Double.POSITIVE_INFINITY;
        for (Calibration calibration : chronology.calibrations()) {
            Density density = calibration.density();
            Quadrature integral = new Quadrature(density);
            probabilities(resolution).map(integral::quantile).forEach(points);
            DoubleStream.concat(
                            DoubleStream.of(
                                    density.support().min(), density.support().max()),
                            density.landmarks().stream().mapToDouble(Double::doubleValue))
                    .filter(mark -> mark > 0 && Double.isFinite(mark))
                    .forEach(mark -> {
                        points.add(mark * (1 + BESIDE));
                        if (!(Math.abs(density.logDensity(mark * (1 + BESIDE))
                                        - density.logDensity(mark * (1 - BESIDE)))
                                < 1e-3)) {
                            points.add(mark * (1 - BESIDE));
                        }
                    });
            scale = Math.max(scale, integral.quantile((1 + integral.cdf(0)) / 2));
            if (chronology.node(calibration) == chronology.topology().root()) {
                top = Math.min(top, 1.5 * integral.quantile(1 - 1e-9));
            }
        }
        double last = Math.min(top, OLDEST * scale);
        // Every node adds its integral's error, which is in proportion to the square of the spacing.
        double fineness =
                resolution * Math.sqrt(Math.max(1, chronology.topology().tips() / FEW_TIPS));
        for (double age = YOUNGEST * scale; age < last; ) {
            points.add(age);
            double relative = age / scale;
            age *= 1
                    + Math.min(0.5, relative < 1 ? 0.02 / Math.sqrt(relative) : 0.02 * Math.min(relative, 8))
                            / fineness;
        }
        double first = YOUNGEST * scale;
        double[] sorted = points.add(last)
                .build()
                .filter(age -> age >= first && age <= last)
                .sorted()
                .toArray();
        ages = IntStream.range(0, sorted.length)
                .filter(i -> i == 0 || sorted[i] > sorted[i - 1] * (1 + BESIDE / 10))
                .mapToDouble(i -> sorted[i])
                .toArray();
    }

    /** Evenly spaced in the bulk, and out to one part in a million in the tails. */
    private static DoubleStream probabilities(int resolution) {
        return IntStream.rangeClosed(-6 * resolution, 6 * resolution)
                .mapToDouble(i -> (double) i / resolution)
                .map(z -> 1 / (1 + Math.exp(-z * (0.6 + z * z / 21))));
    }

    /**
     * The log of a function's integral from the youngest age to each age or, if {@code downward}, from the oldest. The
     * function is taken as exponential between points, which is right however steep it is.
     */
    void logIntegrals(double[] logs, boolean downward, double[] out) {
        int step = downward ? -1 : 1;
        int start = downward ? ages.length - 1 : 0;
        double reference = logs[start] == Double.NEGATIVE_INFINITY ? -1e300 : logs[start];
        double previous = Math.exp(logs[start] - reference);
        double sum = 0;
        out[start] = Double.NEGATIVE_INFINITY;
        for (int i = start + step; i >= 0 && i < ages.length; i += step) {
            if (logs[i] > reference + 200) {
                double shrink = Math.exp(reference - logs[i]);
                sum *= shrink;
                previous *= shrink;
                reference = logs[i];
            }
            double value = Math.exp(logs[i] - reference);
            double rise = logs[i] - logs[i - step];
            double width = Math.abs(ages[i] - ages[i - step]);
            double before = sum;
            if (rise == Double.POSITIVE_INFINITY) {
                sum += width * value / (1 + power(logs, i, step));
            } else if (rise == Double.NEGATIVE_INFINITY) {
                sum += width * previous / (1 + power(logs, i - step, -step));
            } else if (!Double.isNaN(rise)) {
                sum += width * (Math.abs(rise) < 1e-4 ? (value + previous) / 2 : (value - previous) / rise);
            }
            out[i] = sum == before && rise != Double.POSITIVE_INFINITY ? out[i - step] : reference + Math.log(sum);
            previous = value;
        }
    }

    /** Next to a point where it is 0, a function is taken as a power of the distance, read off the next two points. */
    private double power(double[] logs, int first, int step) {
        int second = first + step;
        if (second < 0 || second >= ages.length) {
            return 1;
        }
        double zero = ages[first - step];
        double power = (logs[second] - logs[first]) / Math.log((ages[second] - zero) / (ages[first] - zero));
        return power > 0 ? power : 0;
    }
}
