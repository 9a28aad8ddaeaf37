package org.varve.cladeage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.Range;
import org.varve.testkit.DensityContract;

class CladeAgeTest extends DensityContract {
    private static final List<String> NAMES = List.of("fossil", "diversification", "turnover", "sampling");

    private static List<Range> ranges(double... ends) {
        return IntStream.range(0, 4)
                .mapToObj(i -> new Range(ends[2 * i], ends[2 * i + 1]))
                .toList();
    }

    private static Density density(List<Range> ranges) {
        return new CladeAgeFamily()
                .create(new DensityArguments(
                        IntStream.range(0, 4).boxed().collect(Collectors.toMap(NAMES::get, ranges::get)), List.of()));
    }

    private static List<Range> teleosts(double min, double max) {
        return ranges(min, max, 0.041, 0.081, 0.0011, 0.37, 0.0066, 0.01806);
    }

    @Override
    protected List<Density> examples() {
        return Stream.of(
                        teleosts(45, 46),
                        teleosts(60, 60),
                        teleosts(0, 0),
                        teleosts(3400, 3500),
                        ranges(10, 400, 0.1, 0.1, 0, 0, 2, 2),
                        ranges(5, 6, 0, 0.5, 0, 0.99, 0, 1),
                        ranges(100, 101, 0, 0, 0, 0, 1e-4, 1e-4))
                .map(CladeAgeTest::density)
                .toList();
    }

    /** The reference values of the closed form, which were checked against the CladeAge package's own simulation. */
    @ParameterizedTest
    @CsvSource({
        "45, 46, 73.77, 47.37, 70.47, 120.54, 50, -4.1249, 65, -3.7649, -8.3457",
        "83, 89.8, 114.69, 87.97, 111.42, 161.57, 86, -5.1148, 100, -3.8232, -5.6717"
    })
    void hasTheReferenceValues(
            double min,
            double max,
            double mean,
            double low,
            double median,
            double high,
            double first,
            double atFirst,
            double second,
            double atSecond,
            double at150) {
        Density density = density(teleosts(min, max));
        assertThat(new double[] {density.mean(), density.quantile(0.025), density.quantile(0.5), density.quantile(0.975)
                })
                .containsExactly(new double[] {mean, low, median, high}, within(0.011));
        assertThat(DoubleStream.of(first, second, 150).map(density::logDensity).toArray())
                .containsExactly(new double[] {atFirst, atSecond, at150}, within(1e-3));
    }

    @Test
    void withoutDeathsItIsTheYuleProcessesFirstFossil() {
        // No clade dies, and no fossil by t has the chance c/(λ + ψ e^(ct)), with c = λ + ψ.
        Density density = density(ranges(20, 20, 0.1, 0.1, 0, 0, 0.02, 0.02));
        for (double time : new double[] {0.5, 10, 40, 100}) {
            assertThat(density.cdf(20 + time)).isCloseTo(1 - 0.12 / (0.1 + 0.02 * Math.exp(0.12 * time)), within(1e-6));
        }
    }

    @Test
    void anOldFossilOnlyShiftsTheDensity() {
        assertThat(density(teleosts(3045, 3046)).logDensity(3065))
                .isCloseTo(density(teleosts(45, 46)).logDensity(65), within(1e-9));
    }

    @Test
    void hasTheShapeThatSimulatedCladesGive() {
        RandomGenerator random = new SplittableRandom(1);
        for (List<Range> ranges : List.of(
                teleosts(83, 89.8),
                ranges(83, 100, 0.01, 0.05, 0.5, 0.9, 0.01, 0.1),
                ranges(83, 83, 0.06, 0.06, 0.3, 0.3, 0.01, 0.01))) {
            Density density = density(ranges);
            double[] reference = FossilisedClades.density(100, ranges, 200_000, random);
            for (double age : new double[] {85, 89, 95, 115, 140}) {
                double[] simulated = FossilisedClades.density(age, ranges, 100_000, random);
                double error = Math.hypot(simulated[1] / simulated[0], reference[1] / reference[0]);
                assertThat(error).isLessThan(0.02);
                assertThat(density.logDensity(age) - density.logDensity(100))
                        .as("%s at %s", ranges, age)
                        .isCloseTo(Math.log(simulated[0] / reference[0]), within(4 * error));
            }
        }
    }

    @Test
    void refusesImpossibleRates() {
        assertThatThrownBy(() -> density(ranges(1, 2, 0.1, 0.1, 0.5, 1, 0.1, 0.1)))
                .hasMessageContaining("turnover");
        assertThatThrownBy(() -> density(ranges(1, 2, 0.1, 0.1, 0, 0, 0, 0))).hasMessageContaining("sampling");
        assertThatThrownBy(() -> density(ranges(1, 2, -0.1, 0.1, 0, 0, 1, 1))).hasMessageContaining("diversification");
    }
}
