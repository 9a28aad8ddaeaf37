package org.varve.api.model;

/**
 * Normal log rates, each of which has the clock's mean rate as its expectation. They are independent or, if they depend on the branch above,
 * a Brownian motion from the root that is observed at the midpoint of each branch. A sampler can then move them all at once.
 */
public interface LognormalRates extends RateDensity {
    /** That of one log rate or, for a Brownian motion, that which is gained in a unit of time. */
    double variance();
}
