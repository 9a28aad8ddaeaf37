package org.varve.api.model;

/** The values that a parameter can take. */
public enum Domain {
    /** Each component is above 0, or is fixed at 0. */
    POSITIVE,
    /** Each component is between 0 and 1. */
    UNIT,
    /** Positive components that sum to 1. */
    SIMPLEX
}
