package org.varve.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrawsTest {
    @Test
    void streamsDifferByEveryPartOfTheirPlace() {
        assertThat(Stream.of(
                                Seeds.stream(1, "a", 0, 1),
                                Seeds.stream(1, "a", 1, 0),
                                Seeds.stream(2, "a", 0, 1),
                                Seeds.stream(1, "b", 0, 1))
                        .map(SplittableRandom::nextLong))
                .doesNotHaveDuplicates();
    }

    @Test
    void theShortestIntervalOfAnExponentialStartsAtZero() {
        // The 95% HPD of a unit exponential is 0 to ln 20.
        Sample sample = new Sample(IntStream.range(0, 10_000)
                .mapToDouble(i -> -Math.log(1 - (i + 0.5) / 10_000))
                .toArray());
        assertThat(sample.hpd().min()).isCloseTo(0, within(1e-3));
        assertThat(sample.hpd().max()).isCloseTo(Math.log(20), within(1e-2));
        assertThat(sample.quantile(0.5)).isCloseTo(Math.log(2), within(1e-3));
    }
}
