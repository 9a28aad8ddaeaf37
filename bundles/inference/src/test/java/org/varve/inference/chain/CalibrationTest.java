package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.likelihood.vector.VectorBackend;

/**
 * Simulation-based calibration (Talts et al. 2018): when the truth is drawn from the prior, its rank among the draws
 * from its posterior is uniform. For a long run, set the properties varve.replicates and
 * varve.thinning: correlated draws push the ranks toward the ends, which more replicates would detect.
 */
class CalibrationTest {
    private static final int REPLICATES = Integer.getInteger("varve.replicates", 100);
    private static final int DRAWS = 15;
    private static final int THINNING = Integer.getInteger("varve.thinning", 6);

    /** About 500 means are compared; a normal score passes this once in 150,000. */
    private static final double CRITICAL = 4.5;

    @TempDir
    Path folder;

    /** For each quantity, the worse standard score of the ranks' mean and of their spread. */
    private static Map<String, Double> scores(KnownPrior prior, int replicates, double stretch) {
        Map<String, List<Double>> ranks = new TreeMap<>();
        RandomGenerator random = new SplittableRandom(3);
        for (int replicate = 0; replicate < replicates; replicate++) {
            KnownPrior.Truth truth = prior.draw();
            // Short alignments have the roughest surrogates, and long ones the sharpest posteriors.
            Model model = prior.simulate(truth, replicate % 2 == 0 ? 40 : 1500, stretch);
            Map<String, Double> actual = atTruth(model, truth);
            Map<String, Double> below = new HashMap<>();
            try (Chain chain = new PosteriorSampler()
                    .prepare(model, new VectorBackend(), replicate, progress -> {})
                    .open(Target.posterior(0), 0, null)) {
                chain.advance(10 * THINNING, true);
                for (int i = 0; i < DRAWS; i++) {
                    chain.advance(THINNING, false);
                    Draw draw = chain.draw();
                    quantities(model, draw.ages(), draw.values(), draw.logLikelihood())
                            .forEach((name, value) ->
                                    below.merge(name, value < actual.get(name) ? 1.0 : 0, Double::sum));
                }
            }
            actual.keySet()
                    .forEach(name -> ranks.computeIfAbsent(name, key -> new ArrayList<>())
                            .add((below.get(name) + random.nextDouble()) / (DRAWS + 1)));
        }
        return scoresOf(ranks);
    }

    static Map<String, Double> scoresOf(Map<String, List<Double>> ranks) {
        Map<String, Double> scores = new TreeMap<>();
        ranks.forEach((name, values) -> {
            int replicates = values.size();
            double shift = values.stream().mapToDouble(rank -> rank - 0.5).sum() * Math.sqrt(12.0 / replicates);
            double spread = values.stream()
                            .mapToDouble(rank -> Math.abs(rank - 0.5) - 0.25)
                            .sum()
                    * Math.sqrt(48.0 / replicates);
            scores.put(name, Math.max(Math.abs(shift), Math.abs(spread)));
        });
        return scores;
    }

    private static Map<String, Double> atTruth(Model model, KnownPrior.Truth truth) {
        ParameterSpace space = new ParameterSpace(model.parameters());
        ChainState state =
                new ChainState(model, space, StartingState.draw(new Recipe(model, null), new SplittableRandom(0)));
        KnownPrior.load(truth, state);
        try (ExactLikelihood exact = new ExactLikelihood(model, space, new VectorBackend())) {
            return quantities(
                    model,
                    state.ages,
                    state.values,
                    IntStream.range(0, model.partitions().size())
                            .mapToDouble(partition -> exact.of(partition, state))
                            .sum());
        }
    }

    private static Map<String, Double> quantities(Model model, double[] ages, double[] values, double logLikelihood) {
        Map<String, Double> quantities = new TreeMap<>(Map.of("likelihood", logLikelihood));
        IntStream.rangeClosed(6, 10).forEach(node -> quantities.put("age " + node, ages[node]));
        int next = 0;
        for (ModelParameter parameter : model.parameters()) {
            for (int k = 0; k < parameter.size(); k++, next++) {
                if (parameter.isFree()) {
                    quantities.put(parameter.columns().get(k), values[next]);
                }
            }
        }
        return quantities;
    }

    @ParameterizedTest
    @CsvSource({
        "strict, false, yule",
        "strict, true, multiplicative",
        "lognormal, false, birth-death",
        "lognormal, true, conditional",
        "autocorrelated, false, conditional",
        "autocorrelated, true, birth-death",
        "igr, false, birth-death"
    })
    void theTruthsRanksAreUniform(String clock, boolean perPartition, String treePrior) {
        Map<String, Double> scores = scores(new KnownPrior(clock, perPartition, treePrior, folder), REPLICATES, 1);
        System.out.println(clock + ", " + (perPartition ? "two clocks, " : "one clock, ") + treePrior
                + ": the worst of " + scores.size() + " scores is "
                + Collections.max(scores.entrySet(), Map.Entry.comparingByValue()));
        assertThat(scores)
                .containsKey("likelihood")
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    /** So many on a clock draw their parameters from likenesses. */
    @Test
    void theRanksAreUniformWithFourPartitions() {
        assertThat(scores(new KnownPrior("lognormal", false, "yule", folder).withPartitions(4), REPLICATES, 1))
                .containsKey("alpha(p3)")
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    @Test
    void theRanksAreUniformUnderARelativeAge() {
        KnownPrior prior = new KnownPrior("lognormal", false, "birth-death", folder);
        assertThat(scores(prior.withRelativeAge(true), REPLICATES, 1))
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void aRelativeAgeThatTheAnalysisLacksIsCaught() {
        KnownPrior prior = new KnownPrior("lognormal", false, "birth-death", folder);
        assertThat(scores(prior.withRelativeAge(false), REPLICATES, 1).get("age 8"))
                .isGreaterThan(CRITICAL);
    }

    @Test
    void dataFromAnotherModelAreCaught() {
        assertThat(scores(new KnownPrior("strict", false, "yule", folder), 60, 1.5)
                        .get("clock_rate"))
                .isGreaterThan(CRITICAL);
    }
}
