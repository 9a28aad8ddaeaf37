package org.varve.inference.outline;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A mixture of the outlines of a density's peaks. The variables are on the scale of logs, and the last follows all others. */
public final class Outlines {
    private static final int MOST_PEAKS = 5;
    private static final int MOST_SURVEYS = 4;
    private static final int MOST_STARTS = 24;
    private static final int STARTS_FOR_EACH_FOUND = 3;

    /** A last variable whose crest spans more than this is loose, and may have other peaks far above. */
    private static final double LOOSE = 1.2;

    private static final int STARTS_IF_LOOSE = 3;

    /** How far the starts are from the highest peak in the last variable, in turn, and their SD in the others. */
    private static final double[] LADDER = {3, 5, -1, 1, -2, 0};

    private static final double SCATTER = 1.2;

    /** A climb ends where a known outline is within so much of its top, in log density. */
    private static final double KNOWN = 4;

    /** A peak that is lower by this, or has that much less log mass, is left out. */
    private static final double NEGLIGIBLE = 9;

    /** Among several peaks, the share of the draws that choose one anew. */
    private static final double JUMPS = 0.5;

    /** Where several distances are far out at once, a density is often much higher than their product. Wider copies cover that. */
    private static final double WIDER = 1.6;

    private static final double WIDE_ODDS = 0.15;

    /** From the greatest mass down. */
    private final List<Outline> peaks;

    /** The peaks, and then a wider copy of each. */
    private final List<Outline> parts;

    /** The parts' logs. They are the masses' square roots, since the masses change with what the density is conditioned on. */
    private final double[] weights;

    private final double gain;

    private Outlines(List<Outline> peaks, double gain) {
        this.gain = gain;
        this.peaks = peaks;
        parts = Stream.concat(peaks.stream(), peaks.stream().map(peak -> peak.stretched(WIDER)))
                .toList();
        weights = IntStream.range(0, parts.size())
                .mapToDouble(k ->
                        (peaks.get(k % peaks.size()).logMass() - peaks.get(0).logMass()) / 2
                                + (k < peaks.size() ? 0 : Math.log(WIDE_ODDS)))
                .toArray();
    }

    /** Climbs from one point, and from at least so many scattered {@code starts}. Empty if the density is not smooth at the first peak. */
    public static Optional<Outlines> of(
            ToDoubleFunction<double[]> logDensity, double[] first, int starts, RandomGenerator random) {
        Climb climb = Climb.around(logDensity, first);
        List<Outline> found = new ArrayList<>();
        survey(climb, climb.from(first, point -> false), point -> false).ifPresent(found::add);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        double firstMass = found.get(0).logMass();
        Predicate<double[]> known = point -> found.stream().anyMatch(peak -> peak.fall(point) < KNOWN);
        int usual = Math.max(starts, found.get(0).lastSpan() > LOOSE ? STARTS_IF_LOOSE : 0);
        for (int k = 0; k < Math.min(MOST_STARTS, usual + STARTS_FOR_EACH_FOUND * (found.size() - 1)); k++) {
            double[] centre = found.get(0).peak;
            double[] start = Arrays.stream(centre)
                    .map(variable -> variable + SCATTER * random.nextGaussian())
                    .toArray();
            start[start.length - 1] = centre[start.length - 1] + LADDER[k % LADDER.length];
            double[] end = climb.from(climb.across(start), known);
            if (logDensity.applyAsDouble(end) > found.get(0).top - NEGLIGIBLE) {
                survey(climb, end, known).ifPresent(found::add);
                found.sort(Comparator.comparingDouble(peak -> -peak.logMass()));
            }
        }
        return Optional.of(new Outlines(
                found.stream()
                        .filter(peak -> peak.logMass() > found.get(0).logMass() - NEGLIGIBLE)
                        .limit(MOST_PEAKS)
                        .toList(),
                found.get(0).logMass() - firstMass));
    }

    /** A climb may stop on a shoulder, from which a crest leads higher. Empty if that is a {@code known} place. */
    private static Optional<Outline> survey(Climb climb, double[] end, Predicate<double[]> known) {
        double[] peak = end;
        for (int round = 0; round < MOST_SURVEYS && !known.test(peak); round++) {
            Optional<Outline> outline = new Survey(climb.logDensity(), peak).outline();
            Optional<double[]> higher = outline.flatMap(Outline::higherPoint);
            if (higher.isEmpty()) {
                return outline;
            }
            peak = climb.from(higher.get(), known);
        }
        return Optional.empty();
    }

    /** By how much the greatest peak's log mass exceeds that of the peak above the first point. */
    public double gain() {
        return gain;
    }

    /** That with the greatest mass. */
    public double[] peak() {
        return peaks.get(0).peak.clone();
    }

    /** The log of each peak's weight times its density at a point. */
    private double[] terms(double[] point) {
        double[] terms = new double[weights.length];
        Arrays.setAll(terms, k -> weights[k] + parts.get(k).logDensity(point));
        return terms;
    }

    private static double logSum(double[] logs) {
        double greatest = Arrays.stream(logs).max().orElseThrow();
        return greatest
                + Math.log(
                        Arrays.stream(logs).map(log -> Math.exp(log - greatest)).sum());
    }

    private Outline pick(double[] logs, RandomGenerator random) {
        double total = logSum(logs);
        double left = random.nextDouble();
        int k = 0;
        while (k < logs.length - 1 && (left -= Math.exp(logs[k] - total)) > 0) {
            k++;
        }
        return parts.get(k);
    }

    /**
     * Draws a point anew, or a share of its distances on a peak that it may belong to. Both are reversible for the mixture, so the log
     * of the Hastings ratio, which it returns, is that of the mixture's densities.
     */
    public double redraw(double[] point, double share, RandomGenerator random) {
        double[] before = terms(point);
        boolean jumps = random.nextDouble() < (peaks.size() > 1 ? JUMPS : Math.min(1, share * share));
        pick(jumps ? weights : before, random).redraw(point, jumps ? 1 : share, random);
        return logSum(before) - logSum(terms(point));
    }

    /** A symmetric step, which does not depend on the outlines' being right. */
    public void walk(double[] point, double step, RandomGenerator random) {
        pick(weights, random).walk(point, step, random);
    }

    public double[] save() {
        return DoubleStream.concat(DoubleStream.of(gain), peaks.stream().flatMapToDouble(Outline::save))
                .toArray();
    }

    public static Outlines load(double[] saved) {
        List<Outline> peaks = new ArrayList<>();
        for (DoubleBuffer rest = DoubleBuffer.wrap(saved).position(1); rest.hasRemaining(); ) {
            peaks.add(Outline.load(rest));
        }
        return new Outlines(peaks, saved[0]);
    }
}
