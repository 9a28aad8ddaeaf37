package org.varve.inference.chain;

import java.util.random.RandomGenerator;
import org.varve.inference.moves.Operator;

/** An operator in one chain, with its step size. */
record Step(Operator operator, Tuner tuner) {
    /** How often this sweep tries it: a share of its weight, rounded at random. */
    int tries(double share, RandomGenerator random) {
        double weight = share * operator.weight();
        return weight == 1 ? 1 : (int) (weight + random.nextDouble());
    }
}
