package org.varve.models.ages;

import java.util.Arrays;

/** The slope of the conditional prior's coupling, where an uncalibrated age passes from one interval's count to the next by a smooth step. */
final class BlurredCounts {
    /** The derivative of ln n! is within 0.02 of ln(n + this). */
    private static final double HALF = 0.55;

    private static final double NUDGE = 1e-6;

    private final SamplingKernel kernel;

    /** The calibrated nodes and the root, each at the top of an interval. */
    private final int[] tops;

    private final int[] uncalibrated;

    /** The ages of the tops, rising; and by interval, its count and what one more age there would add. */
    private final double[] ends;

    private final double[] counts;
    private final double[] gains;

    BlurredCounts(SamplingKernel kernel, int root, int[] calibrated, int[] uncalibrated) {
        this.kernel = kernel;
        this.uncalibrated = uncalibrated;
        tops = Arrays.copyOf(calibrated, calibrated.length + 1);
        tops[calibrated.length] = root;
        ends = new double[tops.length];
        counts = new double[tops.length];
        gains = new double[tops.length];
    }

    void addSlopes(double[] ages, double[] blurs, double[] slopes) {
        sortTops(ages);
        Arrays.fill(counts, 0);
        for (int node : uncalibrated) {
            int interval = firstReached(ages[node] - blurs[node]);
            double counted = 0;
            for (; isReached(interval, ages[node] + blurs[node]); interval++) {
                double z = (ends[interval] - ages[node]) / blurs[node];
                double below = 0.5 + z * (3 - z * z) / 4;
                counts[interval] += below - counted;
                counted = below;
            }
            counts[interval] += 1 - counted;
        }
        addSlopesOfMasses(slopes);
        for (int node : uncalibrated) {
            for (int end = firstReached(ages[node] - blurs[node]); isReached(end, ages[node] + blurs[node]); end++) {
                double z = (ends[end] - ages[node]) / blurs[node];
                double slope = (gains[end] - gains[end + 1]) * 0.75 * (1 - z * z) / blurs[node];
                slopes[tops[end]] += slope;
                slopes[node] -= slope;
            }
        }
    }

    /** By insertion, since they are mostly as they were. */
    private void sortTops(double[] ages) {
        for (int i = 0; i < tops.length; i++) {
            int top = tops[i];
            int place = i;
            for (; place > 0 && ends[place - 1] > ages[top]; place--) {
                tops[place] = tops[place - 1];
                ends[place] = ends[place - 1];
            }
            tops[place] = top;
            ends[place] = ages[top];
        }
    }

    private int firstReached(double youngest) {
        int found = Arrays.binarySearch(ends, 0, ends.length - 1, youngest);
        return found >= 0 ? found : -found - 1;
    }

    /** No age passes the root's. */
    private boolean isReached(int end, double oldest) {
        return end < ends.length - 1 && ends[end] < oldest;
    }

    /** Those with the counts fixed. */
    private void addSlopesOfMasses(double[] slopes) {
        double logDensityBelow = 0;
        for (int interval = 0; interval < ends.length; interval++) {
            double end = ends[interval];
            double logMass = kernel.logMass(interval == 0 ? 0 : ends[interval - 1], end);
            double logDensity = kernel.logDensity(end);
            gains[interval] = Math.log(counts[interval] + HALF) - logMass;
            slopes[tops[interval]] -= counts[interval] * Math.exp(logDensity - logMass);
            if (interval > 0) {
                slopes[tops[interval - 1]] += counts[interval] * Math.exp(logDensityBelow - logMass);
            }
            if (interval < ends.length - 1) {
                slopes[tops[interval]] -= (kernel.logDensity((1 + NUDGE) * end) - logDensity) / (NUDGE * end);
            }
            logDensityBelow = logDensity;
        }
    }
}
