package org.varve.inference;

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
import org.varve.inference.likelihood.Surrogate;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Moves;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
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
    private Map<String, List<Move>> kinds;

    private void prepare(String clock, boolean perPartition, String treePrior) {
        KnownPrior prior = new KnownPrior(clock, perPartition, treePrior, folder);
        truths = Stream.generate(prior::draw).limit(DRAWS).toList();
        // The data only shape the moves; the engine below runs without them.
        Groundwork groundwork =
                Groundwork.lay(prior.simulate(truths.get(0), 300, 1), new VectorBackend(), 1, progress -> {});
        ChainState state =
                StartingState.draw(groundwork.model(), groundwork.space(), List.of(), new SplittableRandom(1));
        engine = new Engine(state, List.of());
        kinds = Moves.of(state, groundwork.typicalAges(), groundwork.expansions()).stream()
                .collect(Collectors.groupingBy(Move::name, TreeMap::new, Collectors.toList()));
    }

    private double[] features() {
        ChainState state = engine.state;
        return Stream.concat(
                        Stream.of(Arrays.copyOfRange(state.ages, 6, 11), state.coordinates),
                        Arrays.stream(state.logLengths))
                .flatMapToDouble(Arrays::stream)
                .flatMap(x -> DoubleStream.of(x, x * x))
                .toArray();
    }

    /** The largest standard score among the mean changes of all features, and the share of steps accepted. */
    private double[] drift(List<Move> moves) {
        RandomGenerator random = new SplittableRandom(2);
        Step[] steps = moves.stream()
                .map(move -> new Step(move, new Tuner(0.3, 0.4, 0, 1), new Surrogate[0], new int[0][]))
                .toArray(Step[]::new);
        for (KnownPrior.Truth truth : truths.subList(0, 200)) {
            KnownPrior.load(truth, engine.state);
            engine.prior.refresh();
            engine.sweep(steps, random, true);
        }
        double[] sums = new double[features().length];
        double[] squares = new double[sums.length];
        for (KnownPrior.Truth truth : truths) {
            KnownPrior.load(truth, engine.state);
            engine.prior.refresh();
            double[] before = features();
            engine.auditing = truths.indexOf(truth) < 5;
            for (int sweep = 0; sweep < 12; sweep++) {
                engine.sweep(steps, random, false);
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
        "autocorrelated, false, birth-death"
    })
    void everyMoveKeepsThePrior(String clock, boolean perPartition, String treePrior) {
        prepare(clock, perPartition, treePrior);
        assertThat(kinds).hasSizeGreaterThan(9);
        kinds.forEach((name, moves) -> {
            double[] drift = drift(moves);
            assertThat(drift[0]).as("the drift of '%s'", name).isLessThan(CRITICAL);
            assertThat(drift[1]).as("the acceptance of '%s'", name).isGreaterThan(0.05);
        });
    }

    private record Faulty(Move move, Footprint footprint, double jacobianFactor) implements Move {
        @Override
        public String name() {
            return "faulty " + move.name();
        }

        @Override
        public double apply(ChainState state, double step) {
            double logJacobian = move.apply(state, step);
            return Double.isInfinite(logJacobian) ? logJacobian : jacobianFactor * logJacobian;
        }
    }

    @Test
    void aLostJacobianIsCaughtAndAStaleCacheIsNamed() {
        prepare("lognormal", false, "yule");
        for (String name : List.of("one age, lengths fixed", "all ages, lengths fixed", "clock_sigma, scores fixed")) {
            assertThat(drift(kinds.get(name).stream()
                            .<Move>map(move -> new Faulty(move, move.footprint(), 0))
                            .toList())[0])
                    .as(name)
                    .isGreaterThan(CRITICAL);
        }
        Move branch = kinds.get("branch length").get(0);
        Footprint blind =
                new Footprint(Footprint.NONE, Footprint.NONE, false, new int[] {0}, Footprint.NONE, Footprint.NONE);
        assertThatThrownBy(() -> drift(List.of(new Faulty(branch, blind, 1))))
                .hasMessageContainingAll("audit", "faulty branch length");
    }
}
