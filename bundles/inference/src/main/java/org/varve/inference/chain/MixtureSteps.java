package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.Allocations;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.FreeRates;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Operators;
import org.varve.inference.state.ChainState;

/** What an iteration does for mixtures of rates and of profiles, on the exact likelihood. */
final class MixtureSteps {
    /** The iterations on one draw of the samples, which spread the cost of the whole mixture. Warm-up has no such cost, and makes half as many. */
    private static final int PER_DRAW = 4;

    private final Allocations allocations;
    private final Likelihood whole;

    /** Every draw of a chain needs the whole mixture once. So samples pay only where an iteration takes several likelihoods. */
    private final boolean drawsSamples;

    private boolean cut;

    /** For each level of heat, the moves of free rates. */
    final List<List<Step>> steps;

    MixtureSteps(ChainState state, ExactLikelihood exact, List<Expansion> expansions, boolean onHistories, int levels) {
        allocations = new Allocations(state.model, exact);
        allocations.referTo(expansions, state.space);

        whole = new WholeTrees(exact);

        Set<ModelParameter> exactOnly = FreeRates.heldBy(state.model, expansions);
        List<Operator> operators = Operators.scoring(state, exact, exactOnly);
        drawsSamples = allocations.restrictsProfiles() && (onHistories || !exactOnly.isEmpty());
        steps = Stream.generate(() -> operators.stream()
                        .map(operator -> new Step(operator, Tuner.ofStep()))
                        .toList())
                .limit(levels)
                .toList();
    }

    static boolean areNeeded(Recipe recipe) {
        Model model = recipe.model();
        return model.uses(SequenceData.Use.EXACT)
                && (Allocations.areFor(model, requireNonNull(recipe.backend()))
                        || model.partitions().stream()
                                .anyMatch(partition ->
                                        !partition.model().freeRates().isEmpty()));
    }

    /** Tuning need not be exact, so it keeps to fixed samples of the components. Says whether that begins or ends here. */
    boolean cutWhile(boolean tuning) {
        if (cut == tuning || !allocations.restricts()) {
            return false;
        }
        cut = tuning;
        if (cut) {
            allocations.holdToEvenSamples();
        } else {
            allocations.release();
        }
        return true;
    }

    boolean isCut() {
        return cut;
    }

    /** Runs a corrected chain's iteration. The whole mixture's likelihood at its end is also what the next one starts from. */
    void around(Runnable iteration, Engine engine, RandomGenerator random, boolean tuning) {
        ChainState state = engine.state;
        boolean sampled = drawsSamples && !cut;
        state.changes.clear();
        if (sampled) {
            allocations.draw(state, random);
        }
        if (sampled || allocations.drawWeights(state, random)) {
            engine.derive();
            whole.refresh(state);
        }
        for (int left = !drawsSamples ? 1 : cut ? PER_DRAW / 2 : PER_DRAW; left > 0; left--) {
            moveRates(engine, 0, random, tuning);
            engine.likelihood.refresh(state);
            iteration.run();
            engine.refresh(random);
        }
        if (sampled) {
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
