package org.varve.likelihood.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Expected values are StrictMath's. */
class VectorMathTest {
    @Test
    void expm1KeepsItsDigitsFromTinyToHuge() {
        double[] values =
                new SplittableRandom(1).doubles(800, -12, 8).map(Math::exp).toArray();
        System.arraycopy(new double[] {0, 1e-300, 1e300, 1e16}, 0, values, 0, 4);
        double[] found = new double[values.length];
        VectorMath.expm1(-1, values, found, 0, values.length);
        for (int i = 0; i < values.length; i++) {
            double expected = StrictMath.expm1(-values[i]);
            assertThat(found[i]).isCloseTo(expected, within(4 * Math.ulp(expected)));
        }
    }

    @Test
    void logsKeepTheirDigitsOverTheWholeRange() {
        SplittableRandom random = new SplittableRandom(2);
        double[] weights = {1, 1, 1, 1, 1, 1, 1, 1};
        for (int round = 0; round < 100; round++) {
            double[] values = random.doubles(VectorMath.GROUP, round % 2 == 0 ? -700 : -1, 1)
                    .map(Math::exp)
                    .toArray();
            double[] logs = new double[VectorMath.GROUP];
            VectorMath.addLogs(values, weights, logs);
            double[] expected = Arrays.stream(values).map(StrictMath::log).toArray();
            for (int i = 0; i < logs.length; i++) {
                assertThat(logs[i]).isCloseTo(expected[i], within(4 * Math.ulp(expected[i])));
            }
        }
    }
}
