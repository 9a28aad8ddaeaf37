package org.varve.api.model;

import java.util.random.RandomGenerator;

/** Moves among models that share one set of parameters, one of whose values says which model holds. */
public interface ModelJump {
    /** Proposes another model in place, and returns the log Hastings ratio in the space of the values. */
    double propose(double[] values, RandomGenerator random);

    /** The index of the value that says which model holds. It is a label, and has no mean. */
    int label();

    /** The values as users read them. */
    double[] shown(double[] values);
}
