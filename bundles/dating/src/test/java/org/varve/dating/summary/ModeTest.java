package org.varve.dating.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModeTest {
    private static double[][] chains(DoubleSupplier draw) {
        return Stream.generate(() -> DoubleStream.generate(draw).limit(1000).toArray())
                .limit(2)
                .toArray(double[][]::new);
    }

    @Test
    void separatePeaksHaveTheirSharesAndMeans() {
        RandomGenerator random = new SplittableRandom(1);
        List<Mode> modes = Mode.of(
                chains(() -> random.nextDouble() < 0.9 ? random.nextGaussian(20, 1) : random.nextGaussian(80, 5)),
                2000);
        assertThat(modes).hasSize(2);
        assertThat(modes.get(1).share().mean()).isCloseTo(0.1, within(4 * Math.sqrt(0.09 / 2000)));
        assertThat(modes.get(0).mean()).isCloseTo(20, within(4 / Math.sqrt(1800)));
        assertThat(modes.get(1).mean()).isCloseTo(80, within(4 * 5 / Math.sqrt(200)));
    }

    @Test
    void flatSkewedAndHeavyTailedDensitiesHaveOnePeak() {
        RandomGenerator random = new SplittableRandom(1);
        for (int replicate = 0; replicate < 20; replicate++) {
            assertThat(Mode.of(chains(() -> random.nextDouble(10, 100)), 2000)).isEmpty();
            assertThat(Mode.of(chains(() -> 10 + random.nextExponential()), 2000))
                    .isEmpty();
            assertThat(Mode.of(chains(() -> 10 + Math.tan(random.nextDouble(Math.PI / 2))), 2000))
                    .isEmpty();
        }
    }
}
