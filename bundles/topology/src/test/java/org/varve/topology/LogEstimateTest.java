package org.varve.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LogEstimateTest {
    private static final int DRAWS = 5000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final double[][] uniforms = {
        random.doubles(DRAWS).toArray(), random.doubles(DRAWS).toArray()
    };

    private LogEstimate share(String source, double below) {
        return LogEstimate.ofMean(
                source,
                Arrays.stream(uniforms)
                        .map(chain ->
                                Arrays.stream(chain).map(u -> u < below ? 1 : 0).toArray())
                        .toArray(double[][]::new));
    }

    /** For n independent draws, ln p has the variance (1 - p)/(np), and a share within a share p has that for np draws. */
    @Test
    void theErrorOfARatioCountsSharedDrawsOnce() {
        int n = 2 * DRAWS;
        LogEstimate shared = share("sample", 0.4).minus(share("sample", 0.5));
        assertThat(shared.standardError() / Math.sqrt(0.2 / (0.5 * n * 0.8))).isCloseTo(1, within(0.15));
        assertThat(shared.value()).isCloseTo(Math.log(0.8), within(4 * shared.standardError()));
        LogEstimate apart = share("one", 0.4).minus(share("another", 0.5));
        assertThat(apart.standardError() / Math.sqrt(0.6 / (0.4 * n) + 0.5 / (0.5 * n)))
                .isCloseTo(1, within(0.15));
    }

    @Test
    void anEstimateThatEntersTwiceCancels() {
        LogEstimate whole = new LogEstimate(-7, Map.of(), Map.of("whole", 5.0));
        LogEstimate first = new LogEstimate(-8, Map.of(), Map.of("first", 0.3)).minus(whole);
        LogEstimate second = new LogEstimate(-10, Map.of(), Map.of("second", 0.4)).minus(whole);
        assertThat(first.minus(second).value()).isEqualTo(2);
        assertThat(first.minus(second).standardError()).isCloseTo(0.5, within(1e-12));
    }

    @Test
    void whatWasNeverSeenIsUnknownAndStaysSo() {
        LogEstimate unseen = share("sample", 0).plus(LogEstimate.exact(1));
        assertThat(unseen.isKnown()).isFalse();
        assertThat(unseen.standardError()).isNaN();
    }
}
