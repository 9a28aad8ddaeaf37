package org.varve.priors;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.statistics.Sample;

/** A density that is linear between the points of a grid. */
final class GridDensity implements Density {
    private final double[] ages;
    private final double[] heights;
    private final double[] below;
    private final double mean;
    private final double sd;

    /** The heights need not be normalised. */
    GridDensity(double[] ages, double[] raw) {
        this.ages = ages;
        double[] sums = new double[ages.length];
        for (int i = 1; i < ages.length; i++) {
            sums[i] = sums[i - 1] + (raw[i] + raw[i - 1]) * (ages[i] - ages[i - 1]) / 2;
        }
        double mass = sums[ages.length - 1];
        heights = Arrays.stream(raw).map(height -> height / mass).toArray();
        below = Arrays.stream(sums).map(sum -> sum / mass).toArray();
        double centre = expectation(age -> age);
        mean = centre;
        sd = Math.sqrt(expectation(age -> (age - centre) * (age - centre)));
    }

    /** A histogram of draws, in bins of equal mass. */
    static GridDensity ofDraws(double[] draws) {
        Sample sample = new Sample(draws);
        // Bins narrow toward both ends, where a wide one would move the mean.
        double[] shares = IntStream.rangeClosed(0, 400)
                .mapToDouble(i -> Math.pow(Math.sin(Math.PI * i / 800), 2))
                .toArray();
        DoubleStream.Builder ages = DoubleStream.builder();
        DoubleStream.Builder heights = DoubleStream.builder();
        double from = sample.quantile(0);
        for (int i = 1, start = 0; i < shares.length; i++) {
            double to = sample.quantile(shares[i]);
            if (to > from * (1 + 1e-12)) {
                double height = (shares[i] - shares[start]) / (to - from);
                ages.add(from).add(Math.nextDown(to));
                heights.add(height).add(height);
                from = to;
                start = i;
            }
        }
        return new GridDensity(ages.build().toArray(), heights.build().toArray());
    }

    private static int segment(double[] rising, double value) {
        int low = 0;
        for (int high = rising.length - 1; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            low = rising[middle] < value ? middle : low;
            high = rising[middle] < value ? high : middle;
        }
        return low;
    }

    private double height(int i, double age) {
        return heights[i] + (heights[i + 1] - heights[i]) * (age - ages[i]) / (ages[i + 1] - ages[i]);
    }

    @Override
    public double logDensity(double age) {
        return age < ages[0] || age > ages[ages.length - 1]
                ? Double.NEGATIVE_INFINITY
                : Math.log(Math.max(0, height(segment(ages, age), age)));
    }

    @Override
    public Range support() {
        return new Range(ages[0], ages[ages.length - 1]);
    }

    @Override
    public double cdf(double age) {
        double within = Math.max(ages[0], Math.min(age, ages[ages.length - 1]));
        int i = segment(ages, within);
        return Math.min(1, below[i] + (heights[i] + height(i, within)) * (within - ages[i]) / 2);
    }

    @Override
    public double quantile(double probability) {
        int i = segment(below, probability);
        double rest = probability - below[i];
        double slope = (heights[i + 1] - heights[i]) / (ages[i + 1] - ages[i]);
        return rest <= 0
                ? ages[i]
                : Math.min(
                        ages[i + 1],
                        ages[i]
                                + 2
                                        * rest
                                        / (heights[i]
                                                + Math.sqrt(Math.max(0, heights[i] * heights[i] + 2 * slope * rest))));
    }

    @Override
    public double mean() {
        return mean;
    }

    @Override
    public double sd() {
        return sd;
    }

    /** Simpson's rule, which is exact for the first two moments. */
    private double expectation(DoubleUnaryOperator function) {
        double sum = 0;
        for (int i = 1; i < ages.length; i++) {
            double ends =
                    heights[i - 1] * function.applyAsDouble(ages[i - 1]) + heights[i] * function.applyAsDouble(ages[i]);
            sum += (ages[i] - ages[i - 1])
                    * (ends + 2 * (heights[i - 1] + heights[i]) * function.applyAsDouble((ages[i - 1] + ages[i]) / 2))
                    / 6;
        }
        return sum;
    }
}
