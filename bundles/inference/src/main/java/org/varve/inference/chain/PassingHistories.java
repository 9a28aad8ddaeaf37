package org.varve.inference.chain;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Histories;
import org.varve.inference.moves.Operators;
import org.varve.inference.state.ChainState;

/**
 * Histories beside kept partials, each on the topology that the chain has at the time. Ages and lengths then move for a hundredth of
 * what partials would cost. See "Drawn histories" in docs/methods.md.
 */
final class PassingHistories {
    /** In an iteration, at the usual effort. */
    private static final double DRAWS = 0.5;

    private final ExactLikelihood exact;
    private final Step[] steps;
    private final int passes;

    /** It only keeps the effort. */
    private final Tuner draws = Tuner.ofStep();

    PassingHistories(Recipe recipe, ChainState state, ExactLikelihood exact, int passes) {
        this.exact = exact;
        this.passes = passes;
        steps = Step.of(Operators.ofAgesAndLengths(state, recipe.sketches()).stream()
                        .filter(operator -> !operator.reach().isSeen() || HistorySweeps.takes(operator))
                        .toList())
                .toArray(Step[]::new);
    }

    void pace(SlowParameters parameters) {
        parameters.ofHistories(draws.effort);
    }

    Stream<Tuned> tuned() {
        return Stream.concat(
                Arrays.stream(steps).map(HistorySweeps::tuned), Stream.of(new Tuned("histories", "", draws)));
    }

    /** An iteration's draws. Returns how many they were. */
    int run(Engine onPartials, RandomGenerator random, boolean tuning) {
        int count = (int) (DRAWS * draws.effort.now() + random.nextDouble());
        if (count == 0) {
            return 0;
        }
        ChainState state = onPartials.state;
        Histories histories = new Histories(state.model, exact, state.renumber());
        onPartials.prior.refresh();
        Engine engine = new Engine(onPartials, histories);
        for (int draw = 0; draw < count && histories.draw(state, random); draw++) {
            for (int pass = 0; pass < passes; pass++) {
                engine.sweep(steps, false, random, tuning);
            }
            histories.audit(state);
        }
        onPartials.derive();
        return count;
    }
}
