package org.varve.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.Quadrature;
import org.varve.api.density.Range;

/** What every density must do. Extend it, and list some of a family's densities, the awkward ones included. */
public abstract class DensityContract {
    private static final double[] PROBABILITIES = {0.001, 0.025, 0.3, 0.5, 0.9, 0.975, 0.999};

    protected abstract List<Density> examples();

    /** A family's density for these values of its first parameters, with defaults for the rest. NaN leaves one out. */
    public static Density make(DensityFamily family, double... values) {
        Map<String, Range> arguments = new HashMap<>();
        for (int i = 0; i < family.parameters().size(); i++) {
            double value =
                    i < values.length ? values[i] : family.parameters().get(i).fallback();
            if (!Double.isNaN(value)) {
                arguments.put(family.parameters().get(i).name(), new Range(value, value));
            }
        }
        return family.create(new DensityArguments(arguments, List.of()));
    }

    private Stream<DynamicTest> forEach(Consumer<Density> check) {
        assertThat(examples()).isNotEmpty();
        return examples().stream()
                .map(density -> DynamicTest.dynamicTest(density.toString(), () -> check.accept(density)));
    }

    @TestFactory
    public Stream<DynamicTest> integratesToOne() {
        return forEach(density -> assertThat(new Quadrature(density).mass()).isCloseTo(1, within(1e-6)));
    }

    @TestFactory
    public Stream<DynamicTest> cdfIsTheIntegralAndQuantilesInvertIt() {
        return forEach(density -> {
            Quadrature integral = new Quadrature(density);
            for (double probability : PROBABILITIES) {
                double quantile = density.quantile(probability);
                assertThat(density.cdf(quantile)).isCloseTo(probability, within(1e-8));
                assertThat(integral.cdf(quantile)).isCloseTo(probability, within(1e-6));
            }
        });
    }

    @TestFactory
    public Stream<DynamicTest> meanIsTheIntegralOrAbsent() {
        return forEach(density -> {
            double integral = new Quadrature(density).mean();
            if (Double.isNaN(density.mean())) {
                assertThat(integral).isNaN();
            } else {
                assertThat(integral)
                        .isCloseTo(density.mean(), within(1e-5 * (density.quantile(0.9) - density.quantile(0.1))));
            }
        });
    }

    @TestFactory
    public Stream<DynamicTest> isZeroOutsideItsSupportAndNeverNaN() {
        return forEach(density -> {
            Range support = density.support();
            DoubleStream.concat(
                            DoubleStream.of(
                                    -1e200,
                                    -1,
                                    0,
                                    1e-200,
                                    1,
                                    1e200,
                                    support.min(),
                                    support.max(),
                                    Math.nextDown(support.min()),
                                    Math.nextUp(support.max())),
                            density.landmarks().stream().mapToDouble(Double::doubleValue))
                    .filter(x -> Math.abs(x) <= 1e200)
                    .forEach(x -> {
                        assertThat(density.logDensity(x))
                                .as("at %s", x)
                                .isNotNaN()
                                .isLessThan(Double.POSITIVE_INFINITY);
                        assertThat(density.cdf(x)).as("the CDF at %s", x).isBetween(0.0, 1.0);
                        if (x < support.min() || x > support.max()) {
                            assertThat(density.logDensity(x)).as("at %s", x).isEqualTo(Double.NEGATIVE_INFINITY);
                        }
                    });
        });
    }

    @TestFactory
    public Stream<DynamicTest> slopeIsTheDerivative() {
        return forEach(density -> {
            double spread = density.quantile(0.75) - density.quantile(0.25);
            double x = density.quantile(0.61);
            double step = 1e-5 * spread;
            double expected = (density.logDensity(x + step) - density.logDensity(x - step)) / (2 * step);
            assertThat(density.logDensitySlope(x))
                    .isCloseTo(expected, within(1e-3 * (Math.abs(expected) + 1 / spread)));
        });
    }

    @TestFactory
    public Stream<DynamicTest> statedBoundsHoldMostOfTheMass() {
        return forEach(density -> assertThat(
                        density.cdf(Math.min(1e200, density.statedBounds().max()))
                                - density.cdf(density.statedBounds().min()))
                .isGreaterThan(0.5));
    }
}
