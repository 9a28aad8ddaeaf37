/** Draws of the conditional prior on a given tree. */
@NullMarked
package org.varve.inference.rankings;

import org.jspecify.annotations.NullMarked;
