package org.varve.inference.outline;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;

/**
 * A density of the points peak + Σ c(z), with an independent distance z along each {@link Crest} c. A crest leaves the variables of
 * earlier ones alone, so the map from the distances is triangular, and its Jacobian is 1. See "Outlines" in docs/methods.md.
 */
final class Outline {
    private static final double WELL_ABOVE = 0.7;

    final double[] peak;

    /** The log density there of what it is fitted to. */
    final double top;

    private final List<Crest> crests;
    private final double logVolume;

    /** The factor on every distance. */
    private final double stretch;

    Outline(double[] peak, double top, List<Crest> crests) {
        this(peak, top, crests, 1);
    }

    private Outline(double[] peak, double top, List<Crest> crests, double stretch) {
        this.stretch = stretch;
        this.peak = peak;
        this.top = top;
        this.crests = crests;
        logVolume = crests.stream()
                .mapToDouble(crest -> Math.log(stretch * crest.mass()))
                .sum();
    }

    /** The same with every distance so many times as long. */
    Outline stretched(double factor) {
        return new Outline(peak, top, crests, factor);
    }

    /** Roughly that of what it is fitted to. */
    double logMass() {
        return top + logVolume;
    }

    /** The highest knot, if it is well above the peak. */
    Optional<double[]> higherPoint() {
        return crests.stream()
                .flatMap(crest -> crest.knots.stream())
                .filter(knot -> knot.height() > WELL_ABOVE)
                .max(Comparator.comparingDouble(Crest.Knot::height))
                .map(knot -> MathArrays.ebeAdd(peak, knot.offset()));
    }

    double lastSpan() {
        return crests.get(crests.size() - 1).span();
    }

    double logDensity(double[] point) {
        return -fall(point) - logVolume;
    }

    /** In log density, from the peak. */
    double fall(double[] point) {
        double[] distances = distances(point);
        double fall = 0;
        for (int k = 0; k < distances.length; k++) {
            fall -= crests.get(k).height(distances[k] / stretch);
        }
        return fall;
    }

    private double[] distances(double[] point) {
        double[] rest = new double[peak.length];
        Arrays.setAll(rest, k -> point[k] - peak[k]);
        double[] distances = new double[peak.length];
        for (int k = 0; k < distances.length; k++) {
            distances[k] = rest[crests.get(k).variable];
            crests.get(k).addTo(rest, -1, distances[k]);
        }
        return distances;
    }

    /** Draws a share of a point's distances anew, and at least one. */
    void redraw(double[] point, double share, RandomGenerator random) {
        double[] distances = distances(point);
        int surely = random.nextInt(distances.length);
        for (int k = 0; k < distances.length; k++) {
            if (k == surely || random.nextDouble() < share) {
                crests.get(k).addTo(point, -1, distances[k]);
                crests.get(k).addTo(point, 1, stretch * crests.get(k).draw(random));
            }
        }
    }

    /** A step along one crest, in its spans. The last is chosen more often. */
    void walk(double[] point, double step, RandomGenerator random) {
        int k = Math.min(peak.length - 1, random.nextInt(peak.length + peak.length / 3));
        Crest crest = crests.get(k);
        double distance = distances(point)[k];
        crest.addTo(point, -1, distance);
        crest.addTo(point, 1, distance + step * crest.span());
    }

    DoubleStream save() {
        return Stream.concat(
                        Stream.of(DoubleStream.of(peak.length), Arrays.stream(peak), DoubleStream.of(top)),
                        crests.stream().map(Crest::save))
                .flatMapToDouble(part -> part);
    }

    static Outline load(DoubleBuffer rest) {
        double[] peak = new double[(int) rest.get()];
        rest.get(peak);
        return new Outline(
                peak,
                rest.get(),
                IntStream.range(0, peak.length)
                        .mapToObj(k -> Crest.load(rest, peak.length))
                        .toList());
    }
}
