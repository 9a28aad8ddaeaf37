package org.varve.inference.peaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    private final SplittableRandom random = new SplittableRandom(1);

    private Moments normal(int count, double mean, double sd) {
        return Moments.of(DoubleStream.generate(() -> random.nextGaussian(mean, sd))
                .limit(count)
                .toArray());
    }

    /** With independent values the shift must pass 2.8 standard errors, and the ratio four: about 3 times in 100 with so few. */
    @ParameterizedTest
    @ValueSource(ints = {12, 96})
    void aValueIsSeldomCarriedBetweenSamplesOfOneDensity(int count) {
        assertThat(IntStream.range(0, 1000)
                        .filter(trial -> normal(count, 0, 1).carry(0.5, normal(96, 0, 1)) != 0.5)
                        .count())
                .isLessThan(60);
    }

    @ParameterizedTest
    @ValueSource(ints = {12, 96})
    void aRealDifferenceIsCarriedThereAndBack(int count) {
        Moments from = normal(count, 0, 1);
        Moments to = normal(96, 20, 5);
        double carried = from.carry(from.mean + from.sd(), to);
        assertThat(carried).isCloseTo(to.mean + to.sd(), within(1e-12));
        assertThat(to.carry(carried, from)).isCloseTo(from.mean + from.sd(), within(1e-12));
    }
}
