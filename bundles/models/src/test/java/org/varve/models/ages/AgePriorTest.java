package org.varve.models.ages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.AgeDensity;

class AgePriorTest {
    /** The kernel as Yang and Rannala write it. */
    private static double cumulative(double birth, double death, double sampling, double age) {
        double net = birth - death;
        return net == 0
                ? age / (1 + sampling * birth * age)
                : (1 - Math.exp(-net * age)) / (sampling * birth + (net - sampling * birth) * Math.exp(-net * age));
    }

    @Test
    void theKernelHasItsWorkedValues() {
        SamplingKernel kernel = SamplingKernel.of(new double[] {2, 1, 0.1});
        assertThat(Math.exp(kernel.logDensity(0.7) - kernel.logMass(0, 1.5))).isCloseTo(0.6782305909, within(1e-10));
        assertThat(Math.exp(kernel.logMass(0, 0.7) - kernel.logMass(0, 1.5))).isCloseTo(0.4106566170, within(1e-10));
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 0.1", "1, 1, 0.1", "1, 1, 0", "1, 3, 0.5", "2, 0, 1", "2, 1, 0"})
    void massesAreDifferencesOfTheTextbookForm(double birth, double death, double sampling) {
        SamplingKernel kernel = SamplingKernel.of(new double[] {birth, death, sampling});
        double mass = cumulative(birth, death, sampling, 0.9) - cumulative(birth, death, sampling, 0.4);
        assertThat(Math.exp(kernel.logMass(0.4, 0.9))).isCloseTo(mass, withinPercentage(1e-9));
        assertThat(kernel.logDensity(0.4)).isCloseTo(kernel.logMass(0.4, 0.4 + 1e-7) - Math.log(1e-7), within(1e-5));
    }

    @Test
    void theKernelStaysFiniteWhenRatesAreLargeForTheTimeUnit() {
        SamplingKernel kernel = SamplingKernel.of(new double[] {20, 1, 0.1});
        assertThat(kernel.logMass(300, 400)).isCloseTo(-19 * 300 + Math.log(19 / 4.0), within(1e-9));
    }

    @Test
    void theConditionalPriorIntegratesToOneOverTheUncalibratedAges() {
        // With one free age below the calibrated one and one above, each is normalised on its own interval.
        AgeDensity density =
                new ConditionalPrior().density(new double[] {2, 1, 0.1}, 3, new int[] {1}, new int[] {0, 2});
        double sum = 0;
        for (int i = 0; i < 300; i++) {
            for (int j = 0; j < 300; j++) {
                double[] ages = {0.6 * (i + 0.5) / 300, 0.6, 0.6 + 0.9 * (j + 0.5) / 300, 1.5};
                sum += Math.exp(density.coupling(ages)
                                + Arrays.stream(ages, 0, 3)
                                        .map(density::nodeTerm)
                                        .sum())
                        * 0.6
                        * 0.9
                        / 90_000;
            }
        }
        assertThat(sum).isCloseTo(1, within(1e-5));
    }

    @Test
    void theKernelsQuantilesInvertItsMassHoweverSteepItIs() {
        for (double[] rates :
                new double[][] {{1, 1, 0.1}, {2, 1, 0.1}, {0.2, 0.5, 1}, {30, 1, 0.5}, {30, 1, 0}, {1, 30, 0.5}}) {
            SamplingKernel kernel = SamplingKernel.of(rates);
            for (double share : new double[] {1e-6, 0.3, 0.999}) {
                assertThat(kernel.logMass(2, kernel.between(2, 5, share)) - kernel.logMass(2, 5))
                        .isCloseTo(Math.log(share), within(1e-6));
            }
        }
    }

    private static AgeDensity twoCalibrated() {
        return new ConditionalPrior().density(new double[] {2, 1, 0.1}, 6, new int[] {4, 1}, new int[] {0, 2, 3, 5});
    }

    private static double[] couplingSlopes(double[] ages, double blur) {
        double[] slopes = new double[ages.length];
        double[] blurs = new double[ages.length];
        Arrays.fill(blurs, blur);
        twoCalibrated().addCouplingSlopes(ages, blurs, slopes);
        return slopes;
    }

    @Test
    void awayFromItsStepsTheCouplingsSlopesAreItsDifferences() {
        double[] ages = {0.1, 0.4, 0.3, 0.6, 0.9, 1.2, 1.5};
        double[] expected = new double[ages.length];
        Arrays.setAll(expected, node -> {
            double[] nudged = ages.clone();
            nudged[node] += 1e-7;
            return (twoCalibrated().coupling(nudged) - twoCalibrated().coupling(ages)) / 1e-7;
        });
        assertThat(couplingSlopes(ages, 0.05)).containsExactly(expected, within(1e-4));
    }

    /** The slope of ln n! is approximated to 0.02 on each side. */
    @Test
    void theSlopesAcrossABlurAddUpToItsStep() {
        double[] ages = {0.1, 0.4, 0.3, 0.6, 0.9, 1.2, 1.5};
        double before = twoCalibrated().coupling(ages);
        double sum = 0;
        for (ages[2] = 0.3; ages[2] < 0.5; ages[2] += 1e-4) {
            sum += 1e-4 * couplingSlopes(ages, 0.05)[2];
        }
        assertThat(sum).isCloseTo(twoCalibrated().coupling(ages) - before, within(0.04));
        assertThat(Math.abs(sum)).isGreaterThan(0.1);
    }

    @Test
    void theConditionalUpdateEqualsItsFromScratchTwinAsRanksCross() {
        RandomGenerator random = new SplittableRandom(1);
        Supplier<AgeDensity> fresh = () -> new ConditionalPrior()
                .density(
                        new double[] {2, 1, 0.1},
                        29,
                        IntStream.range(0, 6).toArray(),
                        IntStream.range(6, 29).toArray());
        AgeDensity density = fresh.get();
        double[] ages = random.doubles(30).toArray();
        ages[29] = 1.1;
        density.coupling(ages);
        for (int step = 0; step < 2000; step++) {
            int[] moved = random.ints(random.nextInt(1, 6), 0, 30).toArray();
            Arrays.stream(moved).forEach(node -> ages[node] = random.nextDouble() + (node == 29 ? 1 : 0));
            assertThat(density.coupling(ages, moved, moved.length))
                    .isCloseTo(fresh.get().coupling(ages), within(1e-9));
        }
    }

    @Test
    void theBirthDeathPriorHasTheSameMassForAnyRates() {
        // On three tips, the ordered ages have the mass 1/3! whatever the rates (Gernhard 2008).
        for (double[] rates : new double[][] {{1, 0}, {0.7, 0.6}}) {
            AgeDensity density = new BirthDeathPrior().density(rates, 4, new int[0], new int[] {3});
            double below = 0;
            double mass = 0;
            for (int i = 0; i < 300_000; i++) {
                double age = (i + 0.5) * 1e-4;
                double here = Math.exp(density.nodeTerm(age)) * 1e-4;
                mass += Math.exp(density.rootTerm(age)) * (below + here / 2) * 1e-4;
                below += here;
            }
            assertThat(mass).isCloseTo(1 / 6.0, within(1e-6));
        }
    }
}
