package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.moves.Operator;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;

class SlowAgesTest {
    private static final int SLOW = 6;

    @TempDir
    Path folder;

    private Sampler.Chains chains() {
        KnownPrior prior = new KnownPrior("lognormal", false, "yule", folder);
        Model model = prior.simulate(prior.draw(), 300, 1);
        return new PosteriorSampler().prepare(model, new VectorBackend(), 1, progress -> {});
    }

    private static Chain.Paces paces(double ofSlowNode) {
        double[] times = {0, 0, 0, 0, 0, 0, ofSlowNode, 1, 1, 1, 1};
        return new Chain.Paces(List.of(), 0, times, Map.of("likelihood", 1.0));
    }

    private static double effort(Chain chain, String move) {
        return chain.snapshot().get(MarkovChain.prefix(0) + "step of " + move)[4];
    }

    @Test
    void furtherLapsAlternate() {
        List<Step> steps = Stream.of(2.5, 0.25, 2.0)
                .map(effort -> {
                    Step step = new Step(new Operator("", "", null, null, 1, Operator.Role.AGE), Tuner.ofStep());
                    step.tuner().effort.set(effort, 1);
                    return step;
                })
                .toList();
        Laps laps = new Laps();
        List<String> turns = new ArrayList<>();
        laps.start(steps.toArray(Step[]::new), 1);
        while (laps.hasNext()) {
            turns.add(steps.indexOf(laps.next()) + " " + laps.share());
        }
        assertThat(turns).containsExactly("0 1.0", "1 0.25", "2 1.0", "0 1.0", "2 1.0", "0 0.5");
    }

    /** The aim is 3, so a time of 6 asks for 2^1.5 times the tries. A thousand would cost more than all else. */
    @Test
    void onlyTheMovesAroundASlowAgeGetMoreAndWithinABudget() {
        try (Chain chain = chains().open(Target.posterior(0), 0, null)) {
            chain.advance(40, true);
            chain.attendTo(paces(6));
            assertThat(Stream.of("one age, lengths fixed: 6", "one length, scaled: 0 0", "one length, scaled: 0 6"))
                    .allSatisfy(move -> assertThat(effort(chain, move)).isCloseTo(Math.sqrt(8), within(1e-9)));
            assertThat(Stream.of("one age, lengths fixed: 8", "one length, scaled: 0 3"))
                    .allSatisfy(move -> assertThat(effort(chain, move)).isEqualTo(1));
            chain.attendTo(paces(1000));
            assertThat(effort(chain, "one age, lengths fixed: 6")).isBetween(3.0, 100.0);
        }
    }

    /** Node 7 has the second calibration, and the root the first. */
    @Test
    void aSlowCalibratedAgeGetsMoreLeaps() {
        try (Chain chain = chains().open(Target.posterior(0), 0, null)) {
            chain.advance(40, true);
            double[] times = {0, 0, 0, 0, 0, 0, 1, 6, 1, 1, 1};
            chain.attendTo(new Chain.Paces(List.of(), 0, times, Map.of("likelihood", 1.0)));
            assertThat(effort(chain, "a leap of one node, lengths fixed: 1")).isCloseTo(Math.sqrt(8), within(1e-9));
            assertThat(effort(chain, "a leap of one node, lengths fixed: 0")).isEqualTo(1);
        }
    }

    @Test
    void effortsKeepThePosteriorAndASnapshotKeepsThem() {
        Sampler.Chains chains = chains();
        try (Chain plain = chains.open(Target.posterior(0), 0, null);
                Chain attentive = chains.open(Target.posterior(0), 1, null)) {
            plain.advance(100, true);
            attentive.advance(100, true);
            attentive.attendTo(paces(50));
            MonteCarlo expected = meanAge(plain);
            MonteCarlo found = meanAge(attentive);
            assertThat(found.mean())
                    .isCloseTo(
                            expected.mean(), within(4 * Math.hypot(expected.standardError(), found.standardError())));
            try (Chain resumed = chains.open(Target.posterior(0), 1, attentive.snapshot())) {
                attentive.advance(5, false);
                resumed.advance(5, false);
                assertThat(resumed.draw().ages()).isEqualTo(attentive.draw().ages());
            }
        }
    }

    private static MonteCarlo meanAge(Chain chain) {
        double[] ages = new double[2000];
        Arrays.setAll(ages, i -> {
            chain.advance(1, false);
            return chain.draw().ages()[SLOW];
        });
        return MonteCarlo.of(new double[][] {ages});
    }
}
