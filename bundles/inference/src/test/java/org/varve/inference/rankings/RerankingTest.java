package org.varve.inference.rankings;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Draw;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.LocalJob;

/** The expected values come from the ordinary moves, which follow the prior's density and know nothing of rankings. */
class RerankingTest {
    private static final String TREE =
            "(((((A,B)'gamma(9, 3)',C),(D,(E,F)))'L(3)',(G,H)'uniform(1, 7)'),(((I,J),K)'B(2, 5)',(L,M)))'B(6, 9)';";

    @TempDir
    Path folder;

    /** Each age and its square, and each log length. */
    private static List<MonteCarlo> means(int count, Supplier<Draw> draws) {
        List<double[]> rows = Stream.generate(draws)
                .limit(count)
                .skip(count / 20)
                .map(draw -> DoubleStream.concat(
                                Arrays.stream(draw.ages())
                                        .skip(draw.topology().tips())
                                        .flatMap(age -> DoubleStream.of(age, age * age)),
                                Arrays.stream(
                                                draw.lengths()[0],
                                                0,
                                                draw.topology().root())
                                        .map(Math::log))
                        .toArray())
                .toList();
        return IntStream.range(0, rows.get(0).length)
                .mapToObj(k ->
                        MonteCarlo.of(rows.stream().mapToDouble(row -> row[k]).toArray()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1, 1, 0.1|autocorrelated", "0.9, 0.2, 0.01|lognormal", "0.2, 0.5, 0|strict"})
    void itKeepsTheConditionalPrior(String rates, String clock) {
        Model model = LocalJob.discovering(folder)
                .with("t.nwk", TREE)
                .with("a.fasta", "ABCDEFGHIJKLM".replaceAll("[A-M]", ">$0\nACGT\n"))
                .with("a.toml", """
                        alignment = 'a.fasta'
                        tree = 't.nwk'
                        model = {substitution = 'JC', clock = '%s', tree_prior = 'conditional(%s)'}
                        priors = {clock_rate = 0.1%s}
                        """.formatted(clock, rates, clock.equals("strict") ? "" : ", clock_sigma = 0.4"))
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model();
        assertThat(Reranking.isEnough(model)).isTrue();
        Recipe recipe = new Recipe(model, null);
        RandomGenerator random = new SplittableRandom(1);
        ChainState state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
        Reranking reranking = new Reranking(model, recipe.space());
        List<MonteCarlo> found = means(10_000, () -> {
            reranking.renew(state, random);
            state.journal.commit();
            return state.draw(0, 0, 0);
        });
        try (Scout scout = new Scout(recipe, state.position(), random)) {
            List<MonteCarlo> expected = means(40_000, () -> {
                scout.advance(1);
                return scout.draw();
            });
            for (int k = 0; k < found.size(); k++) {
                assertThat(expected.get(k).ess()).isGreaterThan(300);
                assertThat(Math.abs(found.get(k).mean() - expected.get(k).mean())
                                / Math.hypot(
                                        found.get(k).standardError(),
                                        expected.get(k).standardError()))
                        .as("feature %d", k)
                        .isLessThan(4.5);
            }
        }
    }
}
