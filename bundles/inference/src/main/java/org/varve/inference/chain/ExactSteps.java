package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.moves.Operator;

/** Single steps of a block's moves on the exact likelihood, for where the surrogate fails them. An accepted one leaves the surrogate behind. */
final class ExactSteps {
    /** How many times its weight a move has here once the surrogate is not trusted at all. It then mixes about as fast as the ages. */
    private static final double PART = 1.3;

    /** Small data sets have the roughest surrogates and the cheapest likelihoods, and spend about so many nanoseconds here in any case. */
    private static final double WORK_IN_CASE = 40_000;

    private static final double FEWEST_IN_CASE = 0.05;

    private final Engine engine;
    private final WholeTrees whole;
    private final List<Step> steps;

    /** The moves of substitution parameters, whose likelihood often levels off where the surrogate keeps falling. */
    private final List<Step> ofParameters;

    /** The jumps between peaks, of which the surrogate may know only one. */
    private final List<Step> jumps;

    private final double inCase;

    ExactSteps(Engine engine, ExactLikelihood exact, List<Step> steps, double exactCost) {
        this.engine = engine;
        this.steps = steps;
        whole = new WholeTrees(exact);
        ofParameters = withRole(Operator.Role.SUBSTITUTION);
        jumps = withRole(Operator.Role.JUMP);
        inCase = Math.max(FEWEST_IN_CASE, Math.min(steps.size(), WORK_IN_CASE / exactCost));
    }

    private List<Step> withRole(Operator.Role role) {
        return steps.stream().filter(step -> step.operator().role() == role).toList();
    }

    /** Whether any step was accepted. The {@code doubt} of the surrogate is from 0 to 1. The steps in case follow the effort less, since draws do not show a tail that they missed. */
    boolean run(double doubt, double effort, RandomGenerator random, boolean tuning) {
        boolean moved = false;
        for (int i = 0; doubt > 0 && i < steps.size(); i++) {
            for (int left = steps.get(i).tries(PART * doubt * effort, random); left > 0; left--) {
                moved |= take(steps.get(i), random, tuning);
            }
        }
        for (int left = (int) (inCase * Math.sqrt(effort) + random.nextDouble()); left > 0; left--) {
            moved |= takeAny(!ofParameters.isEmpty() && random.nextBoolean() ? ofParameters : steps, random);
        }
        return (!jumps.isEmpty() && takeAny(jumps, random)) || moved;
    }

    private boolean takeAny(List<Step> pool, RandomGenerator random) {
        return take(pool.get(random.nextInt(pool.size())), random, false);
    }

    private boolean take(Step step, RandomGenerator random, boolean tuning) {
        boolean accepted = engine.step(step, whole, true, random, tuning);
        engine.state.journal.commit();
        return accepted;
    }
}
