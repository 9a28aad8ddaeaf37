package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.BalancedStudy;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;

/** Whole chains on 32 taxa and two clocks, which are enough for trajectories. */
class TrajectoriesTest {
    private static final String KIND = "a trajectory";

    @TempDir
    Path folder;

    private Model model(String clock, String treePrior, SequenceData.Use use) {
        return BalancedStudy.in(folder, 5, 2, 800)
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(0.9, 1.1)\nx\ttaa*\tgamma(20, 35)\ny\ttbab*\tuniform(0.35, 0.8)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        [model]
                        partitions = "files"
                        substitution = "JC"
                        clocks = "per-partition"
                        """)
                .analysis("a.toml", use, "model.clock=" + clock, "model.tree_prior=" + treePrior)
                .model();
    }

    private static Sampler.Chains reloaded(Model model, Sampler.Saved saved) {
        return new PosteriorSampler().prepare(model, new VectorBackend(), 1, saved, unfinished -> {}, progress -> {});
    }

    /** A fit that was saved without the typical lengths leaves a chain to the local moves. */
    private static Sampler.Saved withoutLengths(Sampler.Saved saved) {
        Map<String, double[]> fit = new HashMap<>(saved.fit().arrays());
        fit.keySet().removeAll(List.of("typical lengths", "typical coordinates"));
        return new Sampler.Saved(new Snapshot(fit), saved.search());
    }

    /** So rough a fit has a history drawn in every iteration. */
    private static Sampler.Saved rough(Sampler.Saved saved) {
        Map<String, double[]> fit = new HashMap<>(saved.fit().arrays());
        fit.put("roughness", new double[] {10});
        return new Sampler.Saved(new Snapshot(fit), saved.search());
    }

    /** Those of the ages, the parameters, the likelihood and the prior. */
    private static List<MonteCarlo> means(Chain chain) {
        chain.advance(200, true);
        List<double[]> rows = Stream.generate(() -> {
                    chain.advance(1, false);
                    Draw draw = chain.draw();
                    return Stream.of(Arrays.copyOfRange(draw.ages(), 32, 63), draw.values(), new double[] {
                                draw.logLikelihood(), draw.logPrior()
                            })
                            .flatMapToDouble(Arrays::stream)
                            .toArray();
                })
                .limit(3000)
                .toList();
        return IntStream.range(0, rows.get(0).length)
                .mapToObj(k ->
                        MonteCarlo.of(rows.stream().mapToDouble(row -> row[k]).toArray()))
                .toList();
    }

    /** The local moves are checked by {@link CalibrationTest}. Some 120 means are compared; a normal score passes 4.5 once in 150,000. */
    @ParameterizedTest
    @CsvSource({
        "lognormal, birth-death, EXACT, false",
        "lognormal, birth-death, EXACT, true",
        "autocorrelated, 'conditional(1, 1, 0.1)', EXACT, false",
        "autocorrelated, 'conditional(1, 1, 0.1)', APPROXIMATE, false"
    })
    void trajectoriesAndLocalMovesGiveOnePosterior(
            String clock, String treePrior, SequenceData.Use use, boolean onHistories) {
        Model model = model(clock, treePrior, use);
        Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), 1, progress -> {});
        try (Chain with = (onHistories ? reloaded(model, rough(chains.saved())) : chains)
                        .open(Target.posterior(0), 0, null);
                Chain without = reloaded(model, withoutLengths(chains.saved())).open(Target.posterior(0), 1, null)) {
            List<MonteCarlo> found = means(with);
            List<MonteCarlo> expected = means(without);
            assertThat(with.acceptance().get(onHistories ? KIND + ", on histories" : KIND))
                    .isGreaterThan(0.3);
            assertThat(without.acceptance()).doesNotContainKey(KIND);
            for (int k = 0; k < found.size(); k++) {
                double error =
                        Math.hypot(found.get(k).standardError(), expected.get(k).standardError());
                assertThat(Math.min(found.get(k).ess(), expected.get(k).ess())).isGreaterThan(100);
                assertThat(found.get(k).mean())
                        .as("feature %d", k)
                        .isCloseTo(expected.get(k).mean(), within(4.5 * error));
            }
        }
    }

    @Test
    void aChainRestoredAtEveryIterationMatchesAnUnbrokenOne() {
        Model model = model("autocorrelated", "conditional(1, 1, 0.1)", SequenceData.Use.EXACT);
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
