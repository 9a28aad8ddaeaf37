/** Densities that are fitted to a posterior of a few variables from its heights alone, and can be drawn from. */
@NullMarked
package org.varve.inference.outline;

import org.jspecify.annotations.NullMarked;
