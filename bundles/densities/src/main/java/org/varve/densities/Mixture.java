package org.varve.densities;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/** A weighted sum of densities. */
final class Mixture implements Density {
    private final List<Part> parts;
    private final Density[] densities;
    private final double[] logWeights;

    private final Density specified;

    Mixture(List<Part> weighted) {
        this(weighted, null);
    }

    /** {@code specified} is the density from which these parts were reweighted, if they were. */
    Mixture(List<Part> weighted, @Nullable Density specified) {
        this.specified = specified == null ? this : specified;
        double total = weighted.stream().mapToDouble(Part::weight).sum();
        parts = weighted.stream()
                .map(part -> new Part(part.weight() / total, part.density()))
                .toList();
        densities = parts.stream()
                .filter(part -> part.weight() > 0)
                .map(Part::density)
                .toArray(Density[]::new);
        logWeights = parts.stream()
                .mapToDouble(Part::weight)
                .filter(weight -> weight > 0)
                .map(Math::log)
                .toArray();
    }

    @Override
    public double logDensity(double x) {
        double largest = Double.NEGATIVE_INFINITY;
        double sum = 0;
        for (int i = 0; i < densities.length; i++) {
            double term = logWeights[i] + densities[i].logDensity(x);
            if (term > largest) {
                sum = sum * Math.exp(largest - term) + 1;
                largest = term;
            } else if (term != Double.NEGATIVE_INFINITY) {
                sum += Math.exp(term - largest);
            }
        }
        return largest + Math.log(sum);
    }

    private Range envelope(Function<Density, Range> range) {
        return Arrays.stream(densities)
                .map(range)
                .reduce((a, b) -> new Range(Math.min(a.min(), b.min()), Math.max(a.max(), b.max())))
                .orElseThrow();
    }

    @Override
    public Range support() {
        return envelope(Density::support);
    }

    @Override
    public Range statedBounds() {
        return envelope(Density::statedBounds);
    }

    @Override
    public List<Double> landmarks() {
        return Arrays.stream(densities)
                .flatMap(density -> Stream.concat(
                        density.landmarks().stream(),
                        Stream.of(density.support().min(), density.support().max())))
                .filter(Double::isFinite)
                .toList();
    }

    @Override
    public double cdf(double x) {
        return average(density -> density.cdf(x));
    }

    @Override
    public double mean() {
        return average(Density::mean);
    }

    private double average(ToDoubleFunction<Density> value) {
        return parts.stream()
                .filter(part -> part.weight() > 0)
                .mapToDouble(part -> part.weight() * value.applyAsDouble(part.density()))
                .sum();
    }

    @Override
    public List<Part> parts() {
        return parts;
    }

    @Override
    public Density specified() {
        return specified;
    }
}
