package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.varve.inference.chain.TwoClocks.assertAgree;
import static org.varve.inference.chain.TwoClocks.means;
import static org.varve.inference.chain.TwoClocks.model;
import static org.varve.inference.chain.TwoClocks.reloaded;
import static org.varve.inference.chain.TwoClocks.rough;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;

/** Chains on histories that are told that the first of two clocks has a slow σ. */
class SlowClocksTest {
    /** Where a tuner's saved values have its effort. */
    static final int EFFORT = 4;

    @TempDir
    Path folder;

    private Model model;
    private Sampler.Chains chains;

    private void prepare(String clock) {
        model = model(folder, clock, "birth-death", SequenceData.Use.EXACT);
        chains = reloaded(
                model,
                rough(new PosteriorSampler()
                        .prepare(model, new VectorBackend(), 1, progress -> {})
                        .saved()));
    }

    private Chain attending() {
        Chain chain = chains.open(Target.posterior(0), 0, null);
        double[] ages = new double[model.topology().nodes()];
        Arrays.fill(ages, 2);
        chain.attendTo(new Chain.Paces(
                List.of(),
                0,
                ages,
                Map.of(model.clocks().parameters().get(0).columns().get(0), 100.0)));
        return chain;
    }

    /** A chain without further histories is checked by {@link TrajectoriesTest}. */
    @ParameterizedTest
    @CsvSource({"lognormal", "autocorrelated"})
    void furtherHistoriesKeepThePosterior(String clock) {
        prepare(clock);
        try (Chain with = attending();
                Chain without = chains.open(Target.posterior(0), 1, null)) {
            assertAgree(means(with), means(without));
        }
    }

    @Test
    void theSlowClockAloneGetsThemWithinTheBudget() {
        prepare("lognormal");
        try (Chain chain = attending()) {
            // The budget is 1.5 times the cost of both clocks, which have about as many patterns.
            assertThat(chain.snapshot().get("level 0 histories of clock 0")[EFFORT])
                    .isCloseTo(1 + 1.5 * 2, within(0.3));
            assertThat(chain.snapshot().get("level 0 histories of clock 1")[EFFORT])
                    .isEqualTo(1);
        }
    }

    @Test
    void aRestoredChainGoesOnWithThem() {
        prepare("lognormal");
        try (Chain unbroken = attending();
                Chain plain = chains.open(Target.posterior(0), 0, null)) {
            unbroken.advance(40, true);
            plain.advance(40, true);
            assertThat(unbroken.draw().ages()).isNotEqualTo(plain.draw().ages());
            try (Chain restored = chains.open(Target.posterior(0), 0, unbroken.snapshot())) {
                unbroken.advance(10, false);
                restored.advance(10, false);
                assertThat(restored.snapshot().arrays())
                        .usingRecursiveComparison()
                        .isEqualTo(unbroken.snapshot().arrays());
            }
        }
    }
}
