package org.varve.inference.peaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Likenesses;

class SlowPartsTest {
    /** With the autocorrelation ρ at each pass, the time is (1 + ρ)/(1 - ρ), and the variance of a mean is a double sum. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 3, 12, 40})
    void theTimeOfAFirstOrderProcessIsFoundFromItsStretches(double time) {
        int length = 12;
        double rho = (time - 1) / (time + 1);
        double between = IntStream.range(0, length * length)
                        .mapToDouble(pair -> Math.pow(rho, Math.abs(pair / length - pair % length)))
                        .sum()
                / (length * length);
        double[] means = {0, Math.sqrt(2 * between)};
        assertThat(SlowParts.time(means, 1 - between, length)).isCloseTo(time, Percentage.withPercentage(10));
    }

    @Test
    void effortsComeBackFromASnapshotWithEveryBitOfTheirKeys() {
        Efforts efforts = new Efforts(
                Map.of("alpha: gene 0", 2.5),
                Map.of(-3L, 2.0, Long.MAX_VALUE - 7, 3.0, 0x80000001L, 4.0),
                Likenesses.NONE,
                new KnownClades());
        Map<String, double[]> arrays = new LinkedHashMap<>();
        efforts.save(arrays);
        assertThat(Efforts.load(new Snapshot(arrays)))
                .usingRecursiveComparison()
                .isEqualTo(efforts);
    }
}
