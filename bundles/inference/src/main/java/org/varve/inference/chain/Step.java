package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Embedding;

/**
 * An operator in one chain, with its step size.
 *
 * @param rival the step size of the operator's rival, if it has one
 */
record Step(Operator operator, Tuner tuner, @Nullable Tuner rival) {
    /** A move keeps its weight while its steps are this share of its rival's. Below that it falls with their square, but not to nothing. */
    private static final double RIVALLING = 0.6;

    private static final double LEAST_MERIT = 0.08;

    Step(Operator operator, Tuner tuner) {
        this(operator, tuner, null);
    }

    /** A step for each operator, none of them tuned. */
    static List<Step> of(List<Operator> operators) {
        Map<String, Tuner> tuners = new HashMap<>();
        operators.forEach(operator -> tuners.put(operator.id(), Tuner.ofStep()));
        return operators.stream()
                .map(operator ->
                        new Step(operator, requireNonNull(tuners.get(operator.id())), tuners.get(operator.rival())))
                .toList();
    }

    /** The same move with a step size of its own. */
    Step twin() {
        return new Step(operator, tuner.twin(), rival);
    }

    private double merit() {
        double ratio = rival == null ? 1 : tuner.size() / (RIVALLING * rival.size());
        return Math.max(LEAST_MERIT, Math.min(1, ratio * ratio));
    }

    /**
     * Roughly its nanoseconds in a sweep, from what a step of 0 writes. It is no timing, and depends on no state, so that a
     * seed always gives the same chain.
     */
    double cost(ChainState state, Surrogates surrogates) {
        if (Embedding.hasTips(state.model)) {
            // What a move writes depends on which fossils are ancestors.
            return operator.weight()
                    * (operator.role() == Operator.Role.GLOBAL
                            ? 40 * Embedding.wholeOf(state.model).topology().nodes()
                            : 300);
        }
        if (operator.role() == Operator.Role.JUMP) {
            return 0;
        }
        Changes changes = state.changes;
        changes.clear();
        operator.move().gentle().apply(state, 0, new SplittableRandom(0));
        double cost = 40
                + 50.0 * changes.nodes.size()
                + 100.0 * changes.parameters.size()
                + 12.0 * Math.max(0, changes.lastClock + 1L - changes.firstClock) * changes.forks.size()
                + surrogates.cost(state, operator.reach());
        state.journal.rollBack(0);
        return operator.weight() * cost;
    }

    static double cost(List<Step> some, ChainState state, Surrogates surrogates) {
        return some.stream().mapToDouble(step -> step.cost(state, surrogates)).sum();
    }

    /** How often this sweep tries it: a share of its weight, rounded at random. */
    int tries(double share, RandomGenerator random) {
        double weight = share * operator.weight() * merit();
        return weight == 1 ? 1 : (int) (weight + random.nextDouble());
    }
}
