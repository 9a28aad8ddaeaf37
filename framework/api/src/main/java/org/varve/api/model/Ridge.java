package org.varve.api.model;

import java.util.random.RandomGenerator;

/**
 * A move of some of a model's parameters together, along a direction that data leave open. It is a flow: the step -δ
 * undoes the step δ.
 *
 * @param weight how often an iteration tries it, where a move of one number has 1
 * @param raisesRate whether the partition's rate rises by the factor e^δ with it
 */
public record Ridge(String name, double weight, boolean raisesRate, Flow flow) {
    /** Changes the values in place. */
    public interface Flow {
        /**
         * Returns the log Jacobian in the space of the values, or minus infinity to refuse the step.
         *
         * @param values every component of every parameter of the model that declared it
         */
        double apply(double[] values, double step, RandomGenerator random);
    }
}
