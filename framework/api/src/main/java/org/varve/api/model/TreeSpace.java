package org.varve.api.model;

import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;

/**
 * The topologies that a model permits.
 *
 * @param example one that obeys the constraint
 * @param fixed whether it is the only one
 */
public record TreeSpace(Topology example, boolean fixed, Constraint constraint) {}
