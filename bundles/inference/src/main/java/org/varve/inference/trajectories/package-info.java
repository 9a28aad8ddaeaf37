/** Hamiltonian trajectories of all ages and rates on a given tree. */
@NullMarked
package org.varve.inference.trajectories;

import org.jspecify.annotations.NullMarked;
