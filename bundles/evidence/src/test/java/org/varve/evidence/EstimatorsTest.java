package org.varve.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.statistics.Sample;

/** A standard normal prior and U = -a x²/2: at the power β, x is normal with the precision 1 + aβ, and ln Z = -ln(1 + a)/2. */
class EstimatorsTest {
    private static final double A = 30;
    private static final int DRAWS = 400;

    static List<EvidenceEstimator> estimators() {
        return List.of(
                new SteppingStone(),
                new PathSampling(),
                new GeneralizedSteppingStone(),
                new BridgeSampling(Powers.beta(3, 0.4), 0));
    }

    private static EvidenceEstimator.Estimate estimate(EvidenceEstimator estimator, SplittableRandom random) {
        double[] powers = estimator.powers();
        return estimator.estimate(
                powers,
                Arrays.stream(powers)
                        .mapToObj(power -> DoubleStream.generate(random::nextGaussian)
                                .limit(DRAWS)
                                .map(z -> -A * z * z / (1 + A * power) / 2)
                                .toArray())
                        .toArray(double[][]::new));
    }

    @ParameterizedTest
    @MethodSource("estimators")
    void theEstimateIsRightAndItsInfluencesGiveItsError(EvidenceEstimator estimator) {
        SplittableRandom random = new SplittableRandom(1);
        List<EvidenceEstimator.Estimate> estimates =
                Stream.generate(() -> estimate(estimator, random)).limit(200).toList();
        Sample values = new Sample(estimates.stream()
                .mapToDouble(EvidenceEstimator.Estimate::logRatio)
                .toArray());
        assertThat(values.mean()).isCloseTo(-Math.log(1 + A) / 2, within(4 * values.sd() / Math.sqrt(200)));
        double claimed = Math.sqrt(Arrays.stream(estimates.get(0).influences())
                .filter(influences -> influences.length > 0)
                .mapToDouble(influences -> Math.pow(new Sample(influences).sd(), 2) / DRAWS)
                .sum());
        // The SD of 200 values has a relative error of 5%.
        assertThat(claimed / values.sd()).isCloseTo(1, within(0.2));
    }

    /** For normals two standard deviations apart, the integral is 0.4496. */
    @Test
    void theOverlapIsItsIntegralWhateverLiesFarOut() {
        SplittableRandom random = new SplittableRandom(1);
        double[] lower =
                DoubleStream.generate(random::nextGaussian).limit(20_000).toArray();
        double[] upper = DoubleStream.generate(() -> 2 + random.nextGaussian())
                .limit(20_000)
                .toArray();
        lower[0] = -1e300;
        assertThat(BridgeSampling.overlap(lower, upper, 2)).isCloseTo(0.4496, within(0.01));
    }

    @Test
    void theHarmonicMeanIsThatAndWarnsOfItself() {
        HarmonicMean estimator = new HarmonicMean();
        double[][] draws = {{-1000, -1000 + Math.log(3)}};
        assertThat(estimator.estimate(estimator.powers(), draws).logRatio())
                .isCloseTo(-1000 + Math.log(1.5), within(1e-9));
        assertThat(estimator.caveat()).isPresent();
    }

    @Test
    void powersAreQuantilesOfABetaDensity() {
        assertThat(Powers.beta(4, 0.5)).containsExactly(0, 0.0625, 0.25, 0.5625, 1);
    }
}
