package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.Domain;
import org.varve.api.model.Model;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Guides;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Operators;
import org.varve.inference.moves.Typical;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.FossilStart;
import org.varve.inference.state.Position;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.LocalJob;

/** Trees with fossils against their enumerated prior: each move by itself, and then whole chains. */
class FossilMovesTest {
    private static final int FACTOR = Boolean.getBoolean("varve.long") ? 20 : 1;
    private static final int DRAWS = 700 * FACTOR;

    /** Some 20,000 means are compared in all; a normal score passes this once in 26 million. */
    private static final double CRITICAL = 5.5;

    @TempDir
    Path folder;

    private final RandomGenerator random = new SplittableRandom(2);

    static Stream<String> cases() {
        return FossilDraws.CASES.keySet().stream().sorted();
    }

    /** An engine without a likelihood, the moves of one with sequences, and exact draws with rates from the clock. */
    private final class Bench {
        final Engine engine;
        final Map<String, List<Operator>> kinds;
        final List<Position> truths = new ArrayList<>();
        final List<double[]> before = new ArrayList<>();

        Bench(FossilDraws prior, int count) {
            Recipe recipe = new Recipe(Embedding.coreOf(prior.model), null);
            ChainState state = new ChainState(recipe.model(), recipe.space(), StartingState.draw(recipe, random));
            engine = new Engine(state, new Surrogates(List.of()), Target.posterior(0));
            kinds = Operators.of(
                            state,
                            new Guides(List.of(), Typical.UNKNOWN, recipe.sketches(), List.of(), true, Efforts.EVEN))
                    .stream()
                    .collect(Collectors.groupingBy(Operator::kind, TreeMap::new, Collectors.toList()));
            for (Draw draw : prior.resample(count)) {
                double[] values = prior.values(prior.model.parameters());
                System.arraycopy(draw.values(), 0, values, 0, draw.values().length);
                // A second clock's parameters have the first one's priors.
                double[] second = prior.values(prior.model.parameters());
                double[] coordinates = IntStream.range(0, values.length)
                        .mapToObj(k -> recipe.space().coordinatesFor(k, new double[] {
                            values[k],
                            recipe.space().parameter(k).domain() == Domain.SIMPLEX ? 1 - values[k] : second[k]
                        }))
                        .flatMapToDouble(Arrays::stream)
                        .toArray();
                state.moveTo(FossilStart.position(recipe.model(), draw.topology(), draw.ages(), coordinates));
                IntStream.range(0, state.logLengths.length).forEach(clock -> drawRates(state, clock));
                engine.moveTo(state.position());
                truths.add(state.position());
                before.add(features());
            }
        }

        private void drawRates(ChainState state, int clock) {
            for (int i = state.tree.nodes() - 1; i >= 0 && state.isRelaxed(); i--) {
                int node = state.tree.order[i];
                if (!state.tree.isTip(node)) {
                    RateDensity.Fork fork = state.fork(clock, node);
                    fork.left = random.nextGaussian();
                    fork.right = random.nextGaussian();
                    state.rateDensity(clock).realise(fork);
                    int left = state.tips.firstLineage(node);
                    int right = state.tree.sibling(left);
                    state.setLogLength(clock, left, fork.left + state.logDurations[left]);
                    state.setLogLength(clock, right, fork.right + state.logDurations[right]);
                }
            }
        }

        /** Those of the tree, and its log lengths with their long tails drawn in. */
        double[] features() {
            ChainState state = engine.state;
            state.tree.reorder();
            state.refresh();
            Draw own = state.draw(0, 0, 0);
            DoubleUnaryOperator bounded = length -> Math.log(1e-3 + length);
            return DoubleStream.concat(
                            Arrays.stream(FossilDraws.features(state.ofAllTaxa(own), own.values().length)),
                            Arrays.stream(own.lengths())
                                    .map(lengths ->
                                            Arrays.stream(lengths).map(bounded).toArray())
                                    .flatMapToDouble(logs -> DoubleStream.concat(
                                            Arrays.stream(logs, 0, state.tree.tips),
                                            DoubleStream.of(
                                                    Arrays.stream(logs).sum(),
                                                    Arrays.stream(logs)
                                                            .map(x -> x * x)
                                                            .sum()))))
                    .toArray();
        }

        /** The largest standard score among the mean changes of all features, and the share of steps accepted. */
        double[] drift(String kind, UnaryOperator<Move> alteration) {
            Step[] steps = requireNonNull(kinds.get(kind)).stream()
                    .filter(one -> !one.place().startsWith("turn"))
                    .map(one -> new Step(
                            new Operator(kind, one.place(), alteration.apply(one.move()), one.reach(), 12, one.role()),
                            new Tuner(0.4, 0.4, 0, 1)))
                    .toArray(Step[]::new);
            double[] sums = new double[before.get(0).length];
            double[] squares = new double[sums.length];
            for (int k = 0; k < truths.size(); k++) {
                engine.moveTo(truths.get(k));
                engine.auditing = k < 3;
                engine.sweep(steps, false, random, false);
                double[] after = features();
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += after[i] - before.get(k)[i];
                    squares[i] += Math.pow(after[i] - before.get(k)[i], 2);
                }
            }
            return new double[] {
                IntStream.range(0, sums.length)
                        .filter(i -> squares[i] > 1e-12)
                        .mapToDouble(i -> Math.abs(sums[i]) / Math.sqrt(squares[i]))
                        .max()
                        .orElse(0),
                Tuner.acceptance(Arrays.stream(steps).map(Step::tuner).toList())
            };
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void everyMoveKeepsThePriorAndChainsFindIt(String name) {
        FossilDraws prior = new FossilDraws(name, 120_000 * FACTOR, folder);
        Bench bench = new Bench(prior, DRAWS);
        for (String kind : bench.kinds.keySet()) {
            double[] drift = bench.drift(kind, move -> move);
            assertThat(drift[0]).as("the drift of '%s'", kind).isLessThan(CRITICAL);
            if (kind.contains("a fossil") && !Double.isNaN(drift[1])) {
                assertThat(drift[1])
                        .as("the acceptance of '%s'", kind)
                        .isGreaterThan(
                                requireNonNull(bench.kinds.get(kind)).get(0).role() == Operator.Role.LEAP
                                        ? 0.02
                                        : 0.05);
            }
        }
        assertChainFinds(prior);
    }

    /** A state that no move reaches would pass the test of each move, and fail here. */
    private static void assertChainFinds(FossilDraws prior) {
        int values = prior.model.chronology().parameters().size();
        double[][] drawn = draws(prior.model, 1500 * FACTOR).stream()
                .map(draw -> FossilDraws.features(draw, values))
                .toArray(double[][]::new);
        double[][] sums = new double[3][drawn[0].length];
        double total =
                prior.sample.stream().mapToDouble(FossilDraws.Weighted::weight).sum();
        double concentration = 0;
        for (FossilDraws.Weighted one : prior.sample) {
            double share = one.weight() / total;
            double[] features = FossilDraws.features(one.draw(), values);
            concentration += share * share;
            for (int i = 0; i < features.length; i++) {
                sums[0][i] += share * features[i];
                sums[1][i] += share * share * features[i];
                sums[2][i] += share * share * features[i] * features[i];
            }
        }
        for (int i = 0; i < drawn[0].length; i++) {
            int feature = i;
            MonteCarlo chain = MonteCarlo.of(
                    Arrays.stream(drawn).mapToDouble(row -> row[feature]).toArray());
            double mean = sums[0][i];
            double variance = Math.max(0, sums[2][i] - 2 * mean * sums[1][i] + mean * mean * concentration);
            // A rare event that the chain has not met says nothing of its own error.
            double error = Math.sqrt(variance + Math.pow(chain.standardError(), 2)) + 1.0 / drawn.length;
            assertThat(chain.mean()).as("feature %d", i).isCloseTo(mean, within(4.5 * error));
        }
    }

    private static List<Draw> draws(Model model, int count) {
        try (Chain chain =
                new PosteriorSampler().prepare(model, null, 1, progress -> {}).open(Target.posterior(0), 0, null)) {
            chain.advance(100, true);
            return Stream.generate(() -> {
                        chain.advance(1, false);
                        return chain.draw();
                    })
                    .limit(count)
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "characters, origin|a fossil to another age and place;a fossil to or from an ancestor;a fossil onto or off a lineage;a slide of a fossil;guided SPR of a fossil;a fossil to another lineage;all ages above their tips;speciation against fossil sampling",
                "molecules and morphology|the sequenced taxa's ages with the rates, paths fixed",
                "white noise on paths|one age, paths fixed;the sequenced taxa's ages with their stem, paths fixed;the rates, paths fixed",
                "one fossil without molecules|guided SPR of paths;the sequenced taxa's ages past the fossils, paths fixed",
                "given tree|a fossil without characters onto or off a lineage;a slide of a fossil without characters;a fossil without characters to a lineage nearby;rates with sampling_fraction",
                "mixed site, diversified|a fossil without characters past a split;one age, rates fixed"
            })
    void anInvertedRatioIsCaught(String name, String kinds) {
        Bench bench = new Bench(new FossilDraws(name, 60_000 * FACTOR, folder), 6 * DRAWS);
        for (String kind : kinds.split(";", -1)) {
            double[] drift = bench.drift(kind, move -> (state, step, random) -> {
                double logRatio = move.apply(state, step, random);
                return Double.isFinite(logRatio) ? -logRatio : logRatio;
            });
            assertThat(drift[0]).as(kind).isGreaterThan(CRITICAL);
        }
    }

    /** With the likelihood, which the chain's audit also compares with that of the unpruned tree. */
    @ParameterizedTest
    @MethodSource("cases")
    void aResumedChainGoesOnAsAnUnbrokenOne(String name) {
        Model prior = new FossilDraws(name, 0, folder).model;
        SequenceData.Alignments data = (SequenceData.Alignments) prior.data();
        Model model = new Model(
                prior.trees(),
                prior.branches(),
                new SequenceData.Alignments(data.partitions(), data.shares(), SequenceData.Use.EXACT));
        Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), 1, progress -> {});
        try (Chain unbroken = chains.open(Target.posterior(0), 0, null)) {
            unbroken.advance(40, true);
            try (Chain resumed = chains.open(Target.posterior(0), 0, unbroken.snapshot())) {
                unbroken.advance(20, false);
                resumed.advance(20, false);
                assertThat(resumed.draw().ages())
                        .containsExactly(unbroken.draw().ages());
                assertThat(resumed.draw().logLikelihood()).isCloseTo(resumed.exactLogLikelihood(), within(1e-8));
            }
        }
    }

    /** Without data, the rates have the means of their own priors, and not those of an average and its shares. */
    @Test
    void eachClockFollowsItsOwnPrior() {
        Model model = LocalJob.discovering(folder)
                .with("s.fasta", ">A\nAC\n>B\nAC\n>C\nAC\n")
                .with("t.fasta", ">A\nAC\n>B\nAC\n>F\nAC\n")
                .with("tips.csv", "taxon,age\nF,3\n")
                .with("root.csv", "clade,min,max\nroot,5,10\n")
                .with("a.toml", """
alignment = "*.fasta"
tips = "tips.csv"
calibrations = "root.csv"
model = {substitution = "JC", clock = "strict", partitions = "files", clocks = "per-partition"}
partitions.s.priors.clock_rate = "gamma(shape=4, rate=100)"
partitions.t.priors.clock_rate = "uniform(1, 2)"
""")
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model();
        List<String> columns = model.parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .toList();
        List<Draw> draws = draws(model, 2000 * FACTOR);
        Map.of("clock_rate(s)", 0.04, "clock_rate(t)", 1.5).forEach((column, mean) -> {
            MonteCarlo rate = MonteCarlo.of(draws.stream()
                    .mapToDouble(draw -> draw.values()[columns.indexOf(column)])
                    .toArray());
            assertThat(rate.standardError()).isLessThan(0.05 * mean);
            assertThat(rate.mean()).isCloseTo(mean, within(4 * rate.standardError()));
        });
    }

    /** λ = 0.3, μ = 0.2, ψ = 0.1 and ρ = 0.8, with the root at 10: the probabilities are sums over all trees, by quadrature. */
    @ParameterizedTest
    @ValueSource(strings = {"", ">F\nAC\n"})
    void oneFossilAmongThreeLivingTaxaHasItsExactProbabilities(String characters) {
        Model model = LocalJob.discovering(folder)
                .with("s.fasta", ">A\nAC\n>B\nAC\n>C\nAC\n" + characters)
                .with("tips.csv", "taxon,age\nF,3\n")
                .with("root.csv", "clade,density\nroot,fixed(10)\n")
                .with("a.toml", """
                        alignment = "s.fasta"
                        tips = "tips.csv"
                        calibrations = "root.csv"
                        [model]
                        substitution = "JC"
                        clock = "strict"
                        [priors]
                        diversification = 0.1
                        turnover = 0.666666666667
                        fossil_proportion = 0.333333333333
                        sampling_fraction = 0.8
                        """)
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model();
        List<Draw> draws = draws(model, 24_000 * FACTOR);
        Map<Double, Predicate<Draw>> expected = Map.of(
                0.5314, draw -> draw.isSampledAncestor(3),
                0.2063, draw -> draw.topology().parent(3) == draw.topology().root());
        expected.forEach((probability, test) -> {
            MonteCarlo share = MonteCarlo.of(
                    draws.stream().mapToDouble(draw -> test.test(draw) ? 1 : 0).toArray());
            assertThat(share.standardError()).isLessThan(0.012);
            assertThat(share.mean()).isCloseTo(probability, within(4 * share.standardError()));
        });
    }
}
