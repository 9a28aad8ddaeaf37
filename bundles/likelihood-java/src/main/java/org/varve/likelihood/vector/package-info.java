/** Pruning over site repeats, with rate categories in vector lanes. */
@NullMarked
package org.varve.likelihood.vector;

import org.jspecify.annotations.NullMarked;
