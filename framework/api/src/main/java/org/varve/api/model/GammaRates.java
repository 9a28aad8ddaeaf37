package org.varve.api.model;

import java.util.random.RandomGenerator;

/**
 * Independent gamma rates around the clock's mean. A shape far below 1 spreads a log rate over about 1/shape units, far
 * below where its exponential underflows, so a sampler needs other steps than small ones.
 */
public interface GammaRates extends RateDensity {
    /** The shape of the rate's density on a branch of this duration. */
    double shape(double duration);

    /** The density of one branch's log rate. A branch without a duration, such as a sampled ancestor's, has no rate and gives 0. */
    double logDensity(double logRate, double duration);

    /** An exact draw of the log rate, for a duration above 0. */
    double draw(double duration, RandomGenerator random);

    @Override
    default double logDensity(Fork fork) {
        return logDensity(fork.left, fork.leftDuration) + logDensity(fork.right, fork.rightDuration);
    }

    @Override
    default double logDensityOfLeft(Fork fork) {
        return logDensity(fork.left, fork.leftDuration);
    }

    @Override
    default boolean dependsOnBranchAbove() {
        return false;
    }
}
