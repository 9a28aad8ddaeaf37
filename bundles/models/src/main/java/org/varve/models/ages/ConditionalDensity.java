package org.varve.models.ages;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Gamma;
import org.varve.api.model.AgeDensity;

/**
 * Π H'(t) over the uncalibrated nodes, times n!/(ΔH)^n for each interval between consecutive calibrated ages, where
 * n counts the uncalibrated ages in it. The normaliser H(t1) cancels. All of it is coupling.
 */
final class ConditionalDensity implements AgeDensity {
    private final SamplingKernel kernel;
    private final int root;
    private final int[] calibrated;
    private final int[] uncalibrated;
    private final BitSet isCalibrated = new BitSet();
    private final double[] logFactorials;
    private final double[] sorted;
    private final int[] counts;

    ConditionalDensity(SamplingKernel kernel, int root, int[] calibrated, int[] uncalibrated) {
        this.kernel = kernel;
        this.root = root;
        this.calibrated = calibrated;
        this.uncalibrated = uncalibrated;
        Arrays.stream(calibrated).forEach(isCalibrated::set);
        logFactorials = IntStream.rangeClosed(0, uncalibrated.length)
                .mapToDouble(n -> Gamma.logGamma(n + 1))
                .toArray();
        sorted = new double[calibrated.length + 2];
        counts = new int[calibrated.length + 1];
    }

    @Override
    public double nodeTerm(double age) {
        return 0;
    }

    @Override
    public double rootTerm(double age) {
        return 0;
    }

    @Override
    public boolean isCoupled() {
        return true;
    }

    @Override
    public double coupling(double[] ages) {
        for (int i = 0; i < calibrated.length; i++) {
            sorted[i + 1] = ages[calibrated[i]];
        }
        sorted[sorted.length - 1] = ages[root];
        Arrays.sort(sorted, 1, sorted.length - 1);
        Arrays.fill(counts, 0);
        double sum = 0;
        for (int node : uncalibrated) {
            int found = Arrays.binarySearch(sorted, 1, sorted.length - 1, ages[node]);
            counts[found >= 0 ? found : -found - 2]++;
            sum += kernel.logDensity(ages[node]);
        }
        for (int k = 0; k < counts.length; k++) {
            sum += interval(counts[k], sorted[k], sorted[k + 1]);
        }
        return sum;
    }

    private double interval(int count, double from, double to) {
        return count == 0 ? 0 : logFactorials[count] - count * kernel.logMass(from, to);
    }

    @Override
    public double couplingAfter(double[] ages, int node, double oldAge, double before) {
        return node == root
                ? coupling(ages)
                : before + inserting(ages, node, ages[node]) - inserting(ages, node, oldAge);
    }

    /** What a node at this age adds to the coupling of all the others. */
    private double inserting(double[] ages, int node, double age) {
        double from = 0;
        double to = ages[root];
        for (int other : calibrated) {
            double bound = other == node ? 0 : ages[other];
            from = bound <= age && bound > from ? bound : from;
            to = bound > age && bound < to ? bound : to;
        }
        int below = 0;
        int above = 0;
        for (int other : uncalibrated) {
            if (other != node && ages[other] >= from && ages[other] < to) {
                below += ages[other] < age ? 1 : 0;
                above += ages[other] < age ? 0 : 1;
            }
        }
        int others = below + above;
        if (isCalibrated.get(node)) {
            return interval(below, from, age) + interval(above, age, to) - interval(others, from, to);
        }
        return kernel.logDensity(age) + logFactorials[others + 1] - logFactorials[others] - kernel.logMass(from, to);
    }
}
