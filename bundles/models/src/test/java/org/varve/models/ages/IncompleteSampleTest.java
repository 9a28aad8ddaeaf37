package org.varve.models.ages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.TreePrior;
import org.varve.testkit.Uniformity;

/** The densities against trees grown forward in time, one birth or death at a time, and then sampled. */
class IncompleteSampleTest {
    private static final double BIRTH = 1;
    private static final double DEATH = 0.4;
    private static final double ROOT = 3;

    private final RandomGenerator random = new SplittableRandom(1);

    /** Adds the ages of the splits between a lineage's sampled descendants, and says whether it has any. */
    private boolean grow(double start, double fraction, List<Double> splits) {
        double age = start - random.nextExponential() / (BIRTH + DEATH);
        if (age <= 0 || random.nextDouble(BIRTH + DEATH) < DEATH) {
            return age <= 0 && random.nextDouble() < fraction;
        }
        boolean first = grow(age, fraction, splits);
        boolean second = grow(age, fraction, splits);
        if (first && second) {
            splits.add(age);
        }
        return first || second;
    }

    /** The oldest split below the root, in trees with so many sampled species. */
    private double[] oldestSplits(double fraction, int species) {
        return Stream.generate(() -> {
                    List<Double> splits = new ArrayList<>();
                    boolean whole = IntStream.range(0, 2).allMatch(half -> grow(ROOT, fraction, splits));
                    return whole && splits.size() == species - 2 ? Collections.max(splits) : Double.NaN;
                })
                .mapToDouble(Double::doubleValue)
                .filter(age -> age > 0)
                .limit(3000)
                .toArray();
    }

    private static AgeDensity threeTips(TreePrior.Sampling sampling, double fraction) {
        return new BirthDeathPrior()
                .incomplete(sampling)
                .orElseThrow()
                .density(new double[] {BIRTH - DEATH, DEATH / BIRTH, fraction}, 4, new int[0], new int[] {3});
    }

    private static double logDensity(AgeDensity density, double age, double root) {
        return density.rootTerm(root) + density.nodeTerm(age) + density.coupling(new double[] {0, 0, 0, age, root});
    }

    private static double distance(AgeDensity density, double[] ages) {
        double[] cumulative = IntStream.range(0, 3000)
                .mapToDouble(i -> Math.exp(logDensity(density, (i + 0.5) * ROOT / 3000, ROOT)))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        return Math.sqrt(ages.length)
                * Uniformity.distance(Arrays.stream(ages)
                        .map(age -> cumulative[(int) (age / ROOT * 3000)] / cumulative[2999])
                        .toArray());
    }

    @Test
    void aRandomSampleHasTheSplitsOfASimulatedOne() {
        double[] ages = oldestSplits(0.1, 3);
        assertThat(distance(threeTips(TreePrior.Sampling.RANDOM, 0.1), ages)).isLessThan(Uniformity.CRITICAL);
        assertThat(distance(threeTips(TreePrior.Sampling.RANDOM, 1), ages)).isGreaterThan(Uniformity.CRITICAL);
    }

    @Test
    void aDiversifiedSampleHasTheOldestSplitsOfACompleteTree() {
        double[] ages = oldestSplits(1, 12);
        assertThat(distance(threeTips(TreePrior.Sampling.DIVERSIFIED, 0.25), ages))
                .isLessThan(Uniformity.CRITICAL);
        assertThat(distance(threeTips(TreePrior.Sampling.RANDOM, 0.25), ages)).isGreaterThan(Uniformity.CRITICAL);
    }

    /** Otherwise the posterior of ρ would be wrong. Three ordered uniforms have the density 3!, which the formula leaves out. */
    @ParameterizedTest
    @CsvSource({"RANDOM, 1", "RANDOM, 0.001", "DIVERSIFIED, 0.4", "DIVERSIFIED, 0.001"})
    void theMassDoesNotDependOnTheFraction(TreePrior.Sampling sampling, double fraction) {
        AgeDensity density = threeTips(sampling, fraction);
        double mass = 0;
        for (int i = 0; i < 1000; i++) {
            for (int j = 0; j <= i; j++) {
                mass += (j == i ? 0.5 : 1)
                        * Math.exp(logDensity(density, (j + 0.5) * 0.04, (i + 0.5) * 0.04))
                        * 0.04
                        * 0.04;
            }
        }
        assertThat(mass).isCloseTo(1 / 6.0, withinPercentage(0.5));
    }

    @Test
    void theCouplingAfterOneMoveIsTheCouplingFromScratch() {
        AgeDensity density = new BirthDeathPrior()
                .incomplete(TreePrior.Sampling.DIVERSIFIED)
                .orElseThrow()
                .density(new double[] {0.6, 0.4, 0.2}, 8, new int[] {6}, new int[] {5, 7});
        double[] ages = {0, 0, 0, 0, 0, 1, 2, 2.5, 4};
        for (int move = 0; move < 100; move++) {
            int node = random.nextInt(5, 8);
            density.coupling(ages);

            ages[node] = random.nextDouble(0.5, 4);
            assertThat(density.coupling(ages, new int[] {node}, 1)).isCloseTo(density.coupling(ages), within(1e-9));
        }
    }
}
