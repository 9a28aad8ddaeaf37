package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.Allocations;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Operators;
import org.varve.inference.state.ChainState;

/** What an iteration does for mixtures of rates and of profiles, on the exact likelihood. */
final class MixtureSteps {
    /** The iterations on one draw of the sites' profiles, which spread the cost of the whole mixture. */
    private static final int ITERATIONS_PER_DRAW = 4;

    private final Allocations allocations;
    private final Likelihood whole;
    private final int repeats;

    /** For each level of heat, the moves of free rates. */
    final List<List<Step>> steps;

    MixtureSteps(ChainState state, ExactLikelihood exact, int levels) {
        allocations = new Allocations(state.model, exact);
        whole = new WholeTrees(exact);
        repeats = state.model.partitions().stream().anyMatch(Allocations::pays) ? ITERATIONS_PER_DRAW : 1;
        List<Operator> operators = Operators.scoring(state, exact);
        steps = Stream.generate(() -> operators.stream()
                        .map(operator -> new Step(operator, Tuner.ofStep()))
                        .toList())
                .limit(levels)
                .toList();
    }

    static boolean areNeeded(Model model) {
        return model.uses(SequenceData.Use.EXACT)
                && model.partitions().stream()
                        .map(Partition::model)
                        .anyMatch(sites -> !sites.freeRates().isEmpty()
                                || sites.profileWeights().isPresent());
    }

    /** Runs a corrected chain's iteration. The whole mixture's likelihood at its end is also what the next one starts from. */
    void around(Runnable iteration, Engine engine, RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        if (!allocations.isEmpty()) {
            state.changes.clear();
            allocations.draw(state, random);
            engine.derive();
            whole.refresh(state);
        }
        for (int done = 0; done < repeats; done++) {
            moveRates(engine, 0, random, tuning);
            engine.likelihood.refresh(state);
            iteration.run();
            engine.refresh(random);
        }
        if (!allocations.isEmpty()) {
            allocations.release();
            whole.refresh(state);
        }
    }

    /** The state's log likelihoods must be the exact ones. A surrogate is left behind. */
    void moveRates(Engine engine, int level, RandomGenerator random, boolean tuning) {
        engine.state.likelihoodPower = engine.power;
        // Beside kept partials an iteration is long, and can afford more.
        double share = engine.power == 0 ? 0 : engine.likelihood.isCostly() && level == 0 ? 2 : 1;
        for (Step step : steps.get(level)) {
            for (int left = step.tries(share, random); left > 0; left--) {
                engine.step(step, whole, true, random, tuning);
                engine.state.journal.commit();
            }
        }
    }
}
