package org.varve.models.substitution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;

class ReversibleJumpTest {
    private static final int MODELS = 203;

    /** From one start, the jumps alone must reach the prior: equal odds for the models, and a flat Dirichlet, whose E x² is 1/21. */
    @Test
    void theJumpsAloneSampleThePrior() {
        ReversibleJump jump = new ReversibleJump();
        RandomGenerator random = new SplittableRandom(1);
        double[] values = {0.5, 0.1, 0.1, 0.1, 0.1, 0.1, 0};
        long[] visits = new long[MODELS];
        SummaryStatistics squares = new SummaryStatistics();
        for (int step = 1; step <= 600_000; step++) {
            double[] proposed = values.clone();
            values = random.nextDouble() < Math.exp(jump.propose(proposed, random)) ? proposed : values;
            if (step % 100 == 0) {
                visits[(int) (values[jump.label()] * MODELS)]++;
                squares.addValue(values[0] * values[0]);
            }
        }
        double[] even = DoubleStream.generate(() -> 1).limit(MODELS).toArray();
        assertThat(new ChiSquareTest().chiSquareTest(even, visits)).isGreaterThan(1e-4);
        assertThat(squares.getMean())
                .isCloseTo(1.0 / 21, within(4 * squares.getStandardDeviation() / Math.sqrt((double) squares.getN())));
    }
}
