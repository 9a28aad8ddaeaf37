package org.varve.models.ages;

import java.util.Arrays;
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
    private final boolean[] isCalibrated;
    private final double[] logFactorials;

    /** The nodes below the root, by their ages at the last call. Few change places between calls. */
    private final int[] order;

    ConditionalDensity(SamplingKernel kernel, int root, int[] calibrated, int[] uncalibrated) {
        this.kernel = kernel;
        this.root = root;
        this.calibrated = calibrated;
        this.uncalibrated = uncalibrated;

        logFactorials = IntStream.rangeClosed(0, uncalibrated.length)
                .mapToDouble(n -> Gamma.logGamma(n + 1))
                .toArray();
        order = IntStream.concat(Arrays.stream(uncalibrated), Arrays.stream(calibrated))
                .toArray();
        isCalibrated = new boolean[Arrays.stream(order).max().orElse(0) + 1];
        Arrays.stream(calibrated).forEach(node -> isCalibrated[node] = true);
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
        sort(ages);
        double sum = kernel.logDensity(ages, uncalibrated);
        double from = 0;
        int count = 0;
        for (int node : order) {
            if (isCalibrated[node]) {
                sum += interval(count, from, ages[node]);
                from = ages[node];
                count = 0;
            } else {
                count++;
            }
        }
        return sum + interval(count, from, ages[root]);
    }

    private void sort(double[] ages) {
        for (int next = 1; next < order.length; next++) {
            int node = order[next];
            int place = next;
            for (; place > 0 && ages[order[place - 1]] > ages[node]; place--) {
                order[place] = order[place - 1];
            }
            order[place] = node;
        }
    }

    private double interval(int count, double from, double to) {
        return count == 0 ? 0 : logFactorials[count] - count * kernel.logMass(from, to);
    }

    @Override
    public double couplingAfter(double[] ages, int node, double oldAge, double before) {
        if (node == root) {
            return coupling(ages);
        }
        if (!isCalibrated[node] && !crossesCalibrated(ages, oldAge, ages[node])) {
            return before + kernel.logDensity(ages[node]) - kernel.logDensity(oldAge);
        }
        return before + inserting(ages, node, ages[node]) - inserting(ages, node, oldAge);
    }

    private boolean crossesCalibrated(double[] ages, double from, double to) {
        for (int other : calibrated) {
            if ((ages[other] <= from) != (ages[other] <= to)) {
                return true;
            }
        }
        return false;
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
            // Counts without jumps, since the comparisons are unpredictable.
            double at = other == node ? -1 : ages[other];
            int younger = at < age ? 1 : 0;
            below += younger - (at < from ? 1 : 0);
            above += (at < to ? 1 : 0) - younger;
        }
        int others = below + above;
        if (isCalibrated[node]) {
            return interval(below, from, age) + interval(above, age, to) - interval(others, from, to);
        }
        return kernel.logDensity(age) + logFactorials[others + 1] - logFactorials[others] - kernel.logMass(from, to);
    }
}
