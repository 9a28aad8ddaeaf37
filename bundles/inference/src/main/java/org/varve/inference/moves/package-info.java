/** Moves: each is a flow with one step size. */
@NullMarked
package org.varve.inference.moves;

import org.jspecify.annotations.NullMarked;
