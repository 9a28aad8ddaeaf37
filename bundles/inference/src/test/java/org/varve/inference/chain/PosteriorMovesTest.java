package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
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
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.peaks.KeptWork;
import org.varve.inference.peaks.LikenessFit;
import org.varve.inference.peaks.PeakSearch;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;
import org.varve.testkit.AllTrees;

/** A move that keeps the posterior changes no feature of an exact draw on average. Half of the draws have almost no data. */
class PosteriorMovesTest {
    private static final int REPLICATES = Integer.getInteger("varve.replicates", 2000);

    /** About 5,000 means are compared; a normal score passes this once in 1.7 million. */
    private static final double CRITICAL = 5;

    /** In a sweep. A move that is seldom accepted needs several for a fault to show. */
    private static final double FEWEST_TRIES = 3;

    /** More tries around (A, B) or its split, which the tour must not make rarer. */
    private static final Efforts UNEVEN = new Efforts(
            Map.of(),
            Map.of(CladeKeys.of(0) + CladeKeys.of(1), 2.0, CladeKeys.of(2) + CladeKeys.of(3) + CladeKeys.of(4), 2.0),
            Likenesses.NONE,
            new KnownClades());

    @TempDir
    Path folder;

    private static double[] features(Engine engine) {
        ChainState state = engine.state;
        Draw draw = state.draw(engine.prior.total(), engine.likelihood.value(state), 0);
        IndexedTree unrooted =
                IndexedTree.of(draw.topology(), draw.meanLengths()).unrooted();
        Set<Integer> clades = AllTrees.clades(draw.topology());
        Set<Integer> counted = state.model.isDated() ? clades : AllTrees.splits(clades);
        double[] lengths = Arrays.copyOf(unrooted.lengths(), unrooted.root());
        double classes = (double) Arrays.stream(
                        state.model
                                .partitions()
                                .get(1)
                                .model()
                                .jump()
                                .orElseThrow()
                                .shown(state.model.valuesOf(
                                        state.model.partitions().get(1).model().parameters(), state.values)),
                        0,
                        6)
                .distinct()
                .count();
        return Stream.of(
                        DoubleStream.of(
                                draw.logLikelihood(),
                                draw.logPrior(),
                                classes,
                                Arrays.stream(lengths).map(Math::log).sum(),
                                Math.log(lengths[0]),
                                Math.log(lengths[5] * lengths[6]),
                                Math.log(Arrays.stream(lengths).sum())),
                        DoubleStream.of(
                                state.ages[state.tree.root()],
                                Arrays.stream(state.ages).sum(),
                                state.model.isDated() ? (double) AllTrees.rankings(draw.topology()) : 0,
                                state.model.isDated()
                                        ? state.logLengths[0][state.tree.left[state.tree.root()]]
                                                + state.logLengths[0][state.tree.right[state.tree.root()]]
                                        : 0),
                        IntStream.of(3, 5, 7, 12, 28).mapToDouble(clade -> counted.contains(clade) ? 1 : 0),
                        Arrays.stream(state.coordinates))
                .flatMapToDouble(some -> some)
                .toArray();
    }

    /** Fitted to sequences of their own, so that they suit no replicate. */
    private static Likenesses ofPartitions(JointDraws draws, Recipe prior) {
        ChainState truth = draws.draw(prior.space());
        Model model = draws.withSequences(truth, prior.space(), 6);
        try (ExactLikelihood exact = new ExactLikelihood(model, prior.space(), new VectorBackend())) {
            return new LikenessFit(exact, new KeptWork(null, kept -> {}), doing -> {})
                    .at(new ChainState(model, prior.space(), truth.position()), partition -> true, 1);
        }
    }

    /**
     * For each kind of move, the largest standard score of a feature's mean change; NaN if it never changed one. If
     * {@code misled}, the target is the prior, and only the guided moves run, on the sequences of another tree.
     */
    private static Map<String, Double> scores(
            JointDraws draws, int replicates, boolean misled, UnaryOperator<Move> tampering) {
        Map<String, double[][]> moments = new TreeMap<>();
        Recipe prior = new Recipe(draws.model, new VectorBackend());
        Map<String, double[]> saved = new TreeMap<>();
        List<Position> earlier = Stream.generate(() -> draws.draw(prior.space()).position())
                .limit(100)
                .toList();
        // So few trees leave some clades unknown.
        new Efforts(
                        Map.of(),
                        Map.of(),
                        Likenesses.joined(List.of(
                                Likenesses.ofEdges(draws.draw(prior.space()), earlier), ofPartitions(draws, prior))),
                        KnownClades.of(draws.draw(prior.space()), earlier.subList(0, 10)))
                .save(saved);
        Efforts learnt = Efforts.load(new Snapshot(saved));
        for (int replicate = 0; replicate < replicates; replicate++) {
            ChainState truth = draws.draw(prior.space());
            Model model = draws.withSequences(
                    misled ? draws.draw(prior.space()) : truth,
                    prior.space(),
                    misled ? 150 : replicate % 2 == 0 ? 1 : 12);
            Recipe recipe = prior.withModel(model).withEfforts(replicate % 4 < 2 ? learnt : Efforts.EVEN);
            try (Likelihood likelihood = recipe.likelihood(true)) {
                Engine engine = new Engine(
                        new ChainState(model, prior.space(), truth.position()), likelihood, Target.posterior(0));
                engine.power = misled ? 0 : 1;
                double[] before = features(engine);
                BiConsumer<String, Runnable> measure = (name, moves) -> {
                    engine.moveTo(truth.position());
                    engine.refresh(draws.random);
                    engine.screenBy(recipe.efforts().known());
                    moves.run();
                    engine.refresh(draws.random);
                    double[] after = features(engine);
                    double[][] sums = moments.computeIfAbsent(name, key -> new double[2][before.length]);
                    Arrays.setAll(sums[0], i -> sums[0][i] + after[i] - before[i]);
                    Arrays.setAll(sums[1], i -> sums[1][i] + Math.pow(after[i] - before[i], 2));
                };
                Function<Operator, Step> stepOf = one -> new Step(
                        new Operator(
                                one.kind(),
                                "",
                                tampering.apply(one.move()),
                                one.reach(),
                                Math.max(FEWEST_TRIES, one.weight()),
                                one.role()),
                        new Tuner(0.4, 0.4, 0, 1));
                List<Operator> all = recipe.operators(engine).stream()
                        .filter(operator -> !misled || operator.kind().startsWith("guided"))
                        .toList();
                all.stream()
                        .collect(Collectors.groupingBy(Operator::kind, TreeMap::new, Collectors.toList()))
                        .forEach((name, operators) -> {
                            Step step = stepOf.apply(operators.get(draws.random.nextInt(operators.size())));
                            measure.accept(
                                    name,
                                    () -> engine.sweep(new Step[] {step, step, step}, false, draws.random, false));
                        });
                Step[] toured = all.stream()
                        .filter(one -> one.move().followsTour())
                        .map(stepOf)
                        .toArray(Step[]::new);
                Tour tour = new Tour(toured, truth.tree.nodes(), () -> UNEVEN);
                measure.accept("a tour", () -> tour.run(engine, false, draws.random, false));
                if (model.isDated() && !misled) {
                    measure.accept("histories", () -> onHistories(engine, recipe, recipe.model(), draws.random));
                }
            }
        }
        Map<String, Double> scores = new TreeMap<>();
        moments.forEach((name, sums) -> scores.put(name, largestScore(sums)));
        return scores;
    }

    /** The histories are drawn for the sequences of the model that is given. */
    private static void onHistories(Engine engine, Recipe recipe, Model sequences, RandomGenerator random) {
        try (ExactLikelihood exact = new ExactLikelihood(sequences, recipe.space(), new VectorBackend())) {
            PassingHistories histories = new PassingHistories(recipe, engine.state, exact, 4);
            IntStream.range(0, 4).forEach(iteration -> histories.run(engine, random, false));
        }
    }

    @Test
    void historiesOfOtherSequencesAreCaught() {
        JointDraws draws = new JointDraws("lognormal", "", folder);
        Recipe prior = new Recipe(draws.model, new VectorBackend());
        double[][] sums = new double[2][1];
        for (int replicate = 0; replicate < 500; replicate++) {
            ChainState state = draws.draw(prior.space());
            Recipe recipe = prior.withModel(draws.withSequences(state, prior.space(), 12));
            try (Likelihood likelihood = recipe.likelihood(true)) {
                Engine engine = new Engine(
                        new ChainState(recipe.model(), prior.space(), state.position()),
                        likelihood,
                        Target.posterior(0));
                double before = likelihood.value(engine.state);
                onHistories(
                        engine,
                        recipe,
                        draws.withSequences(draws.draw(prior.space()), prior.space(), 12),
                        draws.random);
                double rise = likelihood.value(engine.state) - before;
                sums[0][0] += rise;
                sums[1][0] += rise * rise;
            }
        }
        assertThat(largestScore(sums)).isGreaterThan(CRITICAL);
    }

    private static Move withoutRatio(Move move) {
        return (state, step, random) -> {
            double logRatio = move.apply(state, step, random);
            return Double.isFinite(logRatio) ? 0 : logRatio;
        };
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "none|''",
                "none|priors.branch_length=gamma_dirichlet(6, 4, 4, 0.5)",
                "strict|''",
                "lognormal|model.clocks=per-partition",
                "lognormal|model.clocks=per-partition;model.linked=alpha,invariant,frequencies",
                "autocorrelated|''"
            })
    void everyMoveKeepsThePosterior(String clock, String setting) {
        Map<String, Double> scores = scores(new JointDraws(clock, setting, folder), REPLICATES, false, move -> move);
        System.out.println(clock + ": the worst of " + scores.size() + " kinds of move has the score "
                + Collections.max(scores.values()));
        assertThat(scores)
                .hasSizeGreaterThan(12)
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    /**
     * Any two sets of states will do for peaks. These have two topologies with no clade in common, and the second has only a third of the
     * prior there, so that it is narrower and lies elsewhere. A jump stays within the two topologies, so the prior's draws on them must keep their distribution.
     */
    @ParameterizedTest
    @ValueSource(strings = {"none", "strict", "lognormal"})
    void aJumpKeepsItsTarget(String clock) {
        JointDraws draws = new JointDraws(clock, "", folder);
        Recipe recipe = new Recipe(draws.model, null);
        // In bits from A: ((AB)D)C and ((AC)E)B, whose splits differ too.
        List<Set<Integer>> shapes = List.of(Set.of(3, 11, 15, 31), Set.of(5, 21, 23, 31));
        Function<Topology, Integer> side = tree -> {
            Set<Integer> clades = AllTrees.clades(tree);
            return IntStream.range(0, 2)
                    .filter(k -> draws.model.isDated()
                            ? clades.containsAll(shapes.get(k))
                            : AllTrees.splits(clades).containsAll(AllTrees.splits(shapes.get(k))))
                    .findFirst()
                    .orElse(-1);
        };
        draws.keepOnly(tree -> side.apply(tree) >= 0);
        List<ChainState> states =
                Stream.generate(() -> draws.draw(recipe.space())).limit(4000).toList();
        Map<String, double[]> saved = new HashMap<>(Map.of("escapable", new double[2], "starts", new double[1]));
        for (int k = 0; k < 2; k++) {
            int peak = k;
            List<ChainState> own = states.stream()
                    .filter(state -> side.apply(state.draw(0, 0, 0).topology()) == peak)
                    .sorted(Comparator.comparingDouble(state -> draws.model.isDated()
                            ? state.logLengths[0][1] + 3 * state.ages[state.tree.parent[2]] + state.coordinates[0]
                            : Math.abs(state.logLengths[0][1] + 1.5)))
                    .toList();
            int count = own.size() / (peak == 0 ? 1 : 3);
            IntStream.range(0, count).forEach(i -> own.get(i).position().save("peak " + peak + ": " + i + " ", saved));
            saved.putAll(Map.of(
                    "peak " + k + ": log densities",
                    new double[count],
                    "peak " + k + ": log likelihoods",
                    new double[count]));
        }
        Move jump = PeakSearch.run(
                        recipe,
                        1,
                        new Snapshot(saved),
                        new KeptWork(new Snapshot(saved), unfinished -> {}),
                        progress -> {})
                .jumps()
                .get(0);
        ToDoubleFunction<Move> score = move -> {
            Engine engine = new Engine(
                    new ChainState(draws.model, recipe.space(), states.get(0).position()),
                    new Surrogates(List.of()),
                    Target.posterior(0));
            Step step = new Step(new Operator("jump", "", move, Reach.ALL, 1, Operator.Role.JUMP), Tuner.ofStep());
            double[][] sums = new double[2][features(engine).length];
            for (ChainState state : states) {
                engine.moveTo(state.position());
                double[] before = features(engine);
                engine.sweep(new Step[] {step}, false, draws.random, false);
                engine.refresh(draws.random);
                double[] after = features(engine);
                Arrays.setAll(sums[0], i -> sums[0][i] + after[i] - before[i]);
                Arrays.setAll(sums[1], i -> sums[1][i] + Math.pow(after[i] - before[i], 2));
            }
            assertThat(Tuner.acceptance(List.of(step.tuner()))).isGreaterThan(0.05);
            return largestScore(sums);
        };
        assertThat(score.applyAsDouble(jump)).isLessThan(CRITICAL);
        assertThat(score.applyAsDouble(withoutRatio(jump))).isGreaterThan(CRITICAL);
    }

    private static double largestScore(double[][] sums) {
        return IntStream.range(0, sums[0].length)
                .filter(i -> sums[1][i] > 1e-9)
                .mapToDouble(i -> Math.abs(sums[0][i]) / Math.sqrt(sums[1][i]))
                .max()
                .orElse(Double.NaN);
    }

    @Test
    void guidanceDoesNotBiasTheChain() {
        for (String clock : List.of("none", "lognormal")) {
            assertThat(scores(new JointDraws(clock, "", folder), REPLICATES, true, move -> move))
                    .isNotEmpty()
                    .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
        }
        assertThat(scores(new JointDraws("none", "", folder), 1000, true, PosteriorMovesTest::withoutRatio)
                        .get("guided SPR, lengths carried"))
                .isGreaterThan(CRITICAL);
    }

    /** Moves that translate log lengths or coordinates, such as that of a partition's rate, have no ratio to lose. */
    @Test
    void aLostRatioIsCaught() {
        Map<String, Double> scores =
                scores(new JointDraws("lognormal", "", folder), 8000, false, PosteriorMovesTest::withoutRatio);
        for (String name : List.of(
                "a tour",
                "one length",
                "one length, at a short edge",
                "one length, from its likeness",
                "substitution parameters, from their likeness",
                "new root",
                "model jump",
                "invariant and alpha",
                "guided SPR, lengths by paths",
                "one age, rates fixed")) {
            assertThat(scores.get(name)).as(name).isGreaterThan(CRITICAL);
        }
    }
}
