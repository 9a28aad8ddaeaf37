package org.varve.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.varve.testkit.Uniformity;

class BirthDeathTreesTest {
    @Test
    void yuleTreesHaveTheKnownAgeAndBalance() {
        RandomGenerator random = new SplittableRandom(1);
        List<BirthDeathTrees.TimeTree> trees = Stream.generate(
                        () -> BirthDeathTrees.draw(4, 0.5, 0, Double.NaN, random))
                .limit(20_000)
                .toList();
        // The root's mean age is Σ 1/(kλ) for k from 2 to n, and a third of four-tip trees are balanced.
        assertThat(trees.stream().mapToDouble(tree -> tree.ages()[6]).average().orElseThrow())
                .isCloseTo(2 * (1 / 2.0 + 1 / 3.0 + 1 / 4.0), within(0.04));
        assertThat((double) trees.stream()
                                .filter(tree ->
                                        tree.topology().tipCount(tree.topology().left(6)) == 2)
                                .count()
                        / trees.size())
                .isCloseTo(1 / 3.0, within(0.014));
    }

    @Test
    void givenTheRootOtherAgesFollowGernhardsDistribution() {
        RandomGenerator random = new SplittableRandom(2);
        double[] ages = BirthDeathTrees.draw(3000, 0.3, 0.6, 10, random).ages();
        DoubleUnaryOperator cumulative = age -> (1 - Math.exp(-0.3 * age)) / (1 - 0.6 * Math.exp(-0.3 * age));
        assertThat(ages[5998]).isEqualTo(10);
        assertThat(Uniformity.statistic(Arrays.stream(ages, 3000, 5998)
                        .map(age -> cumulative.applyAsDouble(age) / cumulative.applyAsDouble(10))
                        .toArray()))
                .isLessThan(Uniformity.CRITICAL);
    }
}
