package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.varve.inference.chain.TwoClocks.assertAgree;
import static org.varve.inference.chain.TwoClocks.means;
import static org.varve.inference.chain.TwoClocks.model;
import static org.varve.inference.chain.TwoClocks.reloaded;
import static org.varve.inference.chain.TwoClocks.rough;

import java.nio.file.Path;
import java.util.HashMap;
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
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;

/** Whole chains on 32 taxa and two clocks, which are enough for trajectories. */
class TrajectoriesTest {
    private static final String KIND = "a trajectory";

    @TempDir
    Path folder;

    /** A fit that was saved without the typical lengths leaves a chain to the local moves. */
    private static Sampler.Saved withoutLengths(Sampler.Saved saved) {
        Map<String, double[]> fit = new HashMap<>(saved.fit().arrays());
        fit.keySet().removeAll(List.of("typical lengths", "typical coordinates"));
        return new Sampler.Saved(new Snapshot(fit), saved.search());
    }

    /** The local moves are checked by {@link CalibrationTest}. */
    @ParameterizedTest
    @CsvSource({
        "lognormal, birth-death, EXACT, false",
        "lognormal, birth-death, EXACT, true",
        "autocorrelated, 'conditional(1, 1, 0.1)', EXACT, false",
        "autocorrelated, 'conditional(1, 1, 0.1)', APPROXIMATE, false"
    })
    void trajectoriesAndLocalMovesGiveOnePosterior(
            String clock, String treePrior, SequenceData.Use use, boolean onHistories) {
        Model model = model(folder, clock, treePrior, use);
        Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), 1, progress -> {});
        try (Chain with = (onHistories ? reloaded(model, rough(chains.saved())) : chains)
                        .open(Target.posterior(0), 0, null);
                Chain without = reloaded(model, withoutLengths(chains.saved())).open(Target.posterior(0), 1, null)) {
            List<MonteCarlo> found = means(with);
            List<MonteCarlo> expected = means(without);
            assertThat(with.acceptance().get(onHistories ? KIND + ", on histories" : KIND))
                    .isGreaterThan(0.3);
            assertThat(without.acceptance()).doesNotContainKey(KIND);
            assertAgree(found, expected);
        }
    }

    @Test
    void aChainRestoredAtEveryIterationMatchesAnUnbrokenOne() {
        Model model = model(folder, "autocorrelated", "conditional(1, 1, 0.1)", SequenceData.Use.EXACT);
        Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), 1, progress -> {});
        Sampler.Chains reloaded = reloaded(model, chains.saved());
        Snapshot snapshot = null;
        for (int iteration = 0; iteration < 80; iteration++) {
            try (Chain chain = reloaded.open(Target.posterior(0), 1, snapshot)) {
                chain.advance(1, iteration < 50);
                snapshot = chain.snapshot();
            }
        }
        try (Chain unbroken = chains.open(Target.posterior(0), 1, null)) {
            unbroken.advance(50, true);
            unbroken.advance(30, false);
            assertThat(unbroken.acceptance().get(KIND)).isPositive();
            assertThat(snapshot.arrays())
                    .usingRecursiveComparison()
                    .isEqualTo(unbroken.snapshot().arrays());
        }
    }
}
