package org.varve.checkpoints;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.varve.api.Location;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.text.Numbers;

/** Expected values are those of the exponential density, ln f = -ln m - t/m, and of AIC = 2k - 2 ln L. */
class RankingTest {
    private static final List<Checkpoint> CHECKPOINTS = List.of(checkpoint("a", 10), checkpoint("b", 20));

    private static Checkpoint checkpoint(String clade, double minimum) {
        Density exponential = new Density() {
            @Override
            public double logDensity(double age) {
                return -Math.log(minimum) - age / minimum;
            }

            @Override
            public Range support() {
                return new Range(0, 60 * minimum);
            }
        };
        return new Checkpoint(clade, false, "", false, exponential, minimum, new Location("k.csv", 1));
    }

    private static Candidate run(String name, BitSet calibrated, double[] ages, String... calibrations) {
        return new Candidate(name, List.of(ages), 0, Optional.of(Set.of(calibrations)), calibrated, true);
    }

    @Test
    void aSampleIsScoredAtItsMeanAges() {
        Score score =
                Score.of(new Candidate("x", List.of(new double[] {10, 10}, new double[] {30, 20}), 0), CHECKPOINTS, 3);
        assertThat(score.aic()).isCloseTo(6 + 2 * (Math.log(200) + 2 + 0.75), within(1e-12));
        assertThat(score.contradicted()).containsExactly("b");
        assertThat(score.spread().orElseThrow().sd()).isCloseTo(2.5 / Math.sqrt(2), within(1e-12));
    }

    @Test
    void weightsFollowTheAicAndAWinnerThatContradictsAFossilIsMarked() {
        Ranking ranking = new Ranking(
                List.of(run("old", new BitSet(), new double[] {10, 40}), run("young", new BitSet(), new double[] {5, 20
                })),
                CHECKPOINTS,
                new int[] {0, 1});
        Ranking.Standing old = ranking.totals().get(0).standing();
        assertThat(old.deltaAic()).isCloseTo(1, within(1e-12));
        assertThat(old.akaikeWeight()).isCloseTo(1 / (1 + Math.exp(0.5)), within(1e-12));
        assertThat(ranking.verdict()).contains("that of young, BUT it contradicts", "and so as good: old");
    }

    @Test
    void aCalibratedCheckpointIsSetAside() {
        Ranking ranking = new Ranking(
                List.of(
                        run("one", BitSet.valueOf(new long[] {1}), new double[] {10, 30}),
                        run("two", new BitSet(), new double[] {40, 20})),
                CHECKPOINTS,
                new int[2]);
        assertThat(ranking.verdict())
                .contains("The lowest AIC is that of one.", "Without those, the lowest AIC is that of two.");
    }

    @Test
    void kCountsTheCalibrationsThatNotAllHave() {
        double[] ages = {10, 20};
        List<Candidate> runs = List.of(
                run("x", new BitSet(), ages, "p", "q"),
                run("y", new BitSet(), ages, "p", "q", "r"),
                run("z", new BitSet(), ages, "p"));
        assertThat(Ranking.unshared(runs, null)).containsExactly(1, 2, 0);
    }

    @Test
    void pyronsLognormalHasTheBoundsAsItsInterval() {
        double[] numbers = Numbers.DECIMAL
                .matcher(new PyronScorer().density(new Range(10, 40)))
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group()))
                .toArray();
        assertThat(Math.exp(numbers[0] - 1.96 * numbers[1])).isCloseTo(10, within(1e-9));
        assertThat(Math.exp(numbers[0] + 1.96 * numbers[1])).isCloseTo(40, within(1e-9));
    }
}
