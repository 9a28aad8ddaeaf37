package org.varve.models.ages;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Gamma;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.AgeDensity;

/**
 * Π H'(t) over the uncalibrated nodes, times n!/(ΔH)^n for each interval between consecutive calibrated ages, where
 * n counts the uncalibrated ages in it. The normaliser H(t1) cancels. Every node has the term H'(t), and the coupling takes
 * back those of the calibrated ones. So it needs only counts. An uncalibrated node costs a binary search at most, and a
 * calibrated one a pass over the others.
 */
final class ConditionalDensity implements AgeDensity {
    private final SamplingKernel kernel;
    private final int root;
    private final SortedAges calibrated;
    private final int[] uncalibrated;

    /** By node, its place among the uncalibrated ones, or -1; and by place, the age under which it is counted. */
    private final int[] places;

    private final double[] counted;

    /** By place, the interval in which it was last found. */
    private final int[] intervals;
    /** By interval, from the youngest. The last ends at the root. */
    private final double[] terms;

    /** By interval, how many uncalibrated ages lie in it or below it. */
    private final int[] counts;
    /** Filled in as they are needed. */
    private final double[] logFactorials;

    private final BitSet stale = new BitSet();
    private double total;
    private final Supplier<BlurredCounts> blurring;
    private @Nullable BlurredCounts blurred;

    ConditionalDensity(SamplingKernel kernel, int root, int[] calibrated, int[] uncalibrated) {
        this.kernel = kernel;
        this.root = root;
        this.calibrated = new SortedAges(calibrated);
        this.uncalibrated = uncalibrated;
        blurring = () -> new BlurredCounts(kernel, root, calibrated, uncalibrated);
        counted = new double[uncalibrated.length];
        intervals = new int[uncalibrated.length];
        places = new int[Arrays.stream(uncalibrated).max().orElse(0) + 1];
        Arrays.fill(places, -1);
        IntStream.range(0, uncalibrated.length).forEach(place -> places[uncalibrated[place]] = place);
        terms = new double[calibrated.length + 1];
        counts = new int[terms.length];
        counts[calibrated.length] = uncalibrated.length;
        logFactorials = new double[uncalibrated.length + 1];
    }

    @Override
    public double nodeTerm(double age) {
        return kernel.logDensity(age);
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
        calibrated.refile(ages);
        Arrays.fill(counts, 0);
        for (int place = 0; place < counted.length; place++) {
            counted[place] = ages[uncalibrated[place]];
            intervals[place] = calibrated.below(counted[place], intervals[place]);
            counts[intervals[place]]++;
        }
        for (int interval = 1; interval < counts.length; interval++) {
            counts[interval] += counts[interval - 1];
        }
        total = 0;
        for (int interval = 0; interval < terms.length; interval++) {
            terms[interval] = term(interval, ages[root]);
            total += terms[interval];
        }
        return total;
    }

    @Override
    public double coupling(double[] ages, int[] changed, int count) {
        if (2 * count > counted.length + terms.length || !Double.isFinite(total)) {
            return coupling(ages);
        }
        stale.clear();
        for (int i = 0; i < count; i++) {
            follow(changed[i], ages[changed[i]]);
        }
        for (int interval = stale.nextSetBit(0); interval >= 0; interval = stale.nextSetBit(interval + 1)) {
            double term = term(interval, ages[root]);
            total += term - terms[interval];
            terms[interval] = term;
        }
        return total;
    }

    @Override
    public void addCouplingSlopes(double[] ages, double[] blurs, double[] slopes) {
        if (blurred == null) {
            blurred = blurring.get();
        }
        blurred.addSlopes(ages, blurs, slopes);
    }

    /** Files a node under its age, and marks the intervals whose terms that changes. */
    private void follow(int node, double age) {
        if (node == root) {
            stale.set(terms.length - 1);
            return;
        }
        int place = node < places.length ? places[node] : -1;
        if (place >= 0) {
            int from = calibrated.below(counted[place], intervals[place]);
            int to = calibrated.below(age, from);
            intervals[place] = to;
            counted[place] = age;
            for (int interval = Math.min(from, to); interval < Math.max(from, to); interval++) {
                counts[interval] += to > from ? -1 : 1;
            }
            if (from != to) {
                stale.set(from);
                stale.set(to);
            }
            return;
        }
        double old = calibrated.move(node, age);
        if (!Double.isNaN(old)) {
            double oldest = Math.max(old, age);
            int interval = calibrated.below(Math.min(old, age));
            for (; interval < terms.length - 1 && calibrated.sorted[interval] <= oldest; interval++) {
                counts[interval] = countUpTo(calibrated.sorted[interval]);
                stale.set(interval);
            }
            stale.set(interval);
        }
    }

    /** From the signs of differences, since no processor could predict a jump. */
    private int countUpTo(double age) {
        long older = 0;
        for (double other : counted) {
            older += Double.doubleToRawLongBits(age - other) >>> 63;
        }
        return counted.length - (int) older;
    }

    /** An interval holds the ages above its lower end, up to its upper end. */
    private double term(int interval, double rootAge) {
        boolean last = interval == terms.length - 1;
        double from = interval == 0 ? 0 : calibrated.sorted[interval - 1];
        double to = last ? rootAge : calibrated.sorted[interval];
        int count = counts[interval] - (interval == 0 ? 0 : counts[interval - 1]);
        if (count > 1 && logFactorials[count] == 0) {
            logFactorials[count] = Gamma.logGamma(count + 1);
        }
        return (count == 0 ? 0 : logFactorials[count] - count * kernel.logMass(from, to))
                - (last ? 0 : kernel.logDensity(to));
    }
}
