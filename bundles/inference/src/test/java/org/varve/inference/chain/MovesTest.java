package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Target;
import org.varve.inference.Fitted;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.trajectories.Trajectory;
import org.varve.likelihood.vector.VectorBackend;

/** Each move starts from exact draws of a known prior, and must leave their distribution as it is. */
class MovesTest {
    private static final int DRAWS = 1500;

    /** Some 20,000 means are compared in all; a normal score passes this once in 26 million. */
    private static final double CRITICAL = 5.5;

    @TempDir
    Path folder;

    private Engine engine;
    private List<KnownPrior.Truth> truths;
    private Map<String, List<Operator>> kinds;

    private void prepare(String clock, boolean perPartition, String treePrior) {
        prepare(new KnownPrior(clock, perPartition, treePrior, folder), 300);
    }

    private Recipe prepare(KnownPrior prior, int sites) {
        truths = Stream.generate(prior::draw).limit(DRAWS).toList();
        // The data only shape the moves; the engine below runs without them.
        Model model = prior.simulate(truths.get(0), sites, 1);
        Recipe recipe = Fitted.recipe(model);
        Recipe bare = new Recipe(model, new VectorBackend());
        engine = new Engine(
                new ChainState(model, bare.space(), StartingState.draw(bare, new SplittableRandom(1))),
                new Surrogates(List.of()),
                Target.posterior(0));
        kinds = recipe.operators(engine).stream()
                .collect(Collectors.groupingBy(Operator::kind, TreeMap::new, Collectors.toList()));
        return recipe;
    }

    private double[] features() {
        ChainState state = engine.state;
        return Stream.concat(
                        Stream.of(Arrays.copyOfRange(state.ages, 6, 11), state.coordinates),
                        Arrays.stream(state.logLengths))
                .flatMapToDouble(Arrays::stream)
                // Under white noise a log length has so long a tail that a few draws would outweigh all others.
                .map(x -> x < -8 ? -8 - Math.log(-7 - x) : x)
                .flatMap(x -> DoubleStream.of(x, x * x))
                .toArray();
    }

    /** The largest standard score among the mean changes of all features, and the share of steps accepted. */
    private double[] drift(List<Operator> moves) {
        RandomGenerator random = new SplittableRandom(2);
        Step[] steps = moves.stream()
                .map(move -> new Step(with(move, move.move()), new Tuner(0.3, 0.4, 0, 1)))
                .toArray(Step[]::new);
        for (KnownPrior.Truth truth : truths.subList(0, 200)) {
            KnownPrior.load(truth, engine.state);
            engine.prior.refresh();
            engine.sweep(steps, false, random, true);
        }
        double[] sums = new double[features().length];
        double[] squares = new double[sums.length];
        for (KnownPrior.Truth truth : truths) {
            KnownPrior.load(truth, engine.state);
            engine.prior.refresh();
            double[] before = features();
            engine.auditing = truths.indexOf(truth) < 5;
            for (int sweep = 0; sweep < 12; sweep++) {
                engine.sweep(steps, false, random, false);
            }
            double[] after = features();
            Arrays.setAll(sums, i -> sums[i] + after[i] - before[i]);
            Arrays.setAll(squares, i -> squares[i] + Math.pow(after[i] - before[i], 2));
        }
        return new double[] {
            IntStream.range(0, sums.length)
                    .filter(i -> squares[i] > 1e-12)
                    .mapToDouble(i -> Math.abs(sums[i]) / Math.sqrt(squares[i]))
                    .max()
                    .orElseThrow(),
            Arrays.stream(steps)
                    .mapToDouble(step -> Tuner.acceptance(List.of(step.tuner())))
                    .min()
                    .orElseThrow()
        };
    }

    @ParameterizedTest
    @CsvSource({
        "strict, true, yule",
        "strict, false, conditional",
        "lognormal, false, birth-death",
        "lognormal, true, conditional",
        "autocorrelated, true, multiplicative",
        "autocorrelated, false, birth-death",
        "igr, false, birth-death",
        "exponential, true, yule"
    })
    void everyMoveKeepsThePrior(String clock, boolean perPartition, String treePrior) {
        prepare(clock, perPartition, treePrior);
        assertThat(kinds).hasSizeGreaterThan(9);
        kinds.forEach((name, moves) -> {
            double[] drift = drift(moves);
            assertThat(drift[0]).as("the drift of '%s'", name).isLessThan(CRITICAL);
            // A leap has no step size to tune, and need only be taken often enough for the drift to show.
            assertThat(drift[1])
                    .as("the acceptance of '%s'", name)
                    .isGreaterThan(moves.get(0).role() == Operator.Role.LEAP ? 0.02 : 0.05);
        });
    }

    /** The force is that of a few sites, which the engine lacks: any force must keep the target. */
    @ParameterizedTest
    @CsvSource({
        "lognormal, true, conditional, false",
        "lognormal, false, birth-death, true",
        "autocorrelated, true, multiplicative, false",
        "autocorrelated, false, conditional, false"
    })
    void aTrajectoryKeepsThePrior(String clock, boolean perPartition, String treePrior, boolean ordered) {
        KnownPrior prior = new KnownPrior(clock, perPartition, treePrior, folder);
        Recipe recipe = prepare(ordered ? prior.withRelativeAge(true) : prior, 4);
        Move move = Trajectory.around(
                        recipe.typical().stateLike(engine.state),
                        recipe.typical().spreads(),
                        recipe.expansions())
                .orElseThrow();
        Move striding = (state, step, random) -> move.apply(state, Math.copySign(0.4, step), random);
        Operator operator = new Operator("a trajectory", "", striding, Reach.ALL, 1, Operator.Role.TRAJECTORY);
        double[] drift = drift(List.of(operator));
        assertThat(drift[0]).isLessThan(CRITICAL);
        assertThat(drift[1]).isGreaterThan(0.05);
        assertThat(drift(List.of(withoutRatio(operator)))[0]).isGreaterThan(CRITICAL);
    }

    /** These moves serve only without sequences. */
    @Test
    void agesFollowTheTreePriorByTheirQuantiles() {
        prepare("lognormal", false, "birth-death");
        Model model = engine.state.model;
        Model blind = new Model(
                model.trees(),
                model.branches(),
                new SequenceData.Alignments(
                        model.partitions(),
                        ((SequenceData.Alignments) model.data()).shares(),
                        SequenceData.Use.IGNORED));
        List<Operator> moves = new Recipe(blind, null)
                .operators(new ChainState(blind, engine.state.space, engine.state.position()), false).stream()
                        .filter(operator -> operator.kind().endsWith("quantiles fixed"))
                        .toList();
        assertThat(drift(moves)[0]).isLessThan(CRITICAL);
        assertThat(drift(moves.stream().map(MovesTest::withoutRatio).toList())[0])
                .isGreaterThan(CRITICAL);
    }

    /** Another move in an operator's place, which each sweep tries once. */
    private static Operator with(Operator operator, Move move) {
        return new Operator(operator.kind(), operator.place(), move, operator.reach(), 1, operator.role());
    }

    private static Operator withoutRatio(Operator operator) {
        return with(operator, (state, step, random) -> {
            double logRatio = operator.move().apply(state, step, random);
            return Double.isFinite(logRatio) ? 0 : logRatio;
        });
    }

    @Test
    void aLostRatioOfAGammaMoveIsCaught() {
        prepare("igr", false, "yule");
        for (String name : List.of(
                "one length, from the clock", "position on an edge, from the clock", "clock_variance, scores fixed")) {
            assertThat(drift(kinds.get(name).stream()
                            .map(MovesTest::withoutRatio)
                            .toList())[0])
                    .as(name)
                    .isGreaterThan(CRITICAL);
        }
    }

    @Test
    void aLostJacobianIsCaughtAndAStaleCacheIsNamed() {
        prepare("lognormal", false, "yule");
        for (String name : List.of(
                "one age, lengths fixed",
                "all ages, lengths fixed",
                "clock_sigma, scores fixed",
                "a leap of the whole tree, lengths fixed")) {
            assertThat(drift(kinds.get(name).stream()
                            .map(MovesTest::withoutRatio)
                            .toList())[0])
                    .as(name)
                    .isGreaterThan(CRITICAL);
        }
        Move unnoted = (state, step, random) -> {
            state.journal.set(state.logLengths[0], 0, state.logLengths[0][0] + step);
            return 0;
        };
        assertThatThrownBy(
                        () -> drift(List.of(with(kinds.get("one length, scaled").get(0), unnoted))))
                .hasMessageContainingAll("audit", "one length, scaled");
    }
}
