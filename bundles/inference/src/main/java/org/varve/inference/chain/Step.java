package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.inference.moves.Operator;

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
        return new Step(operator, Tuner.ofStep(), rival);
    }

    private double merit() {
        double ratio = rival == null ? 1 : tuner.size() / (RIVALLING * rival.size());
        return Math.max(LEAST_MERIT, Math.min(1, ratio * ratio));
    }

    /** How often this sweep tries it: a share of its weight, rounded at random. */
    int tries(double share, RandomGenerator random) {
        double weight = share * operator.weight() * tuner.effort() * merit();
        return weight == 1 ? 1 : (int) (weight + random.nextDouble());
    }
}
