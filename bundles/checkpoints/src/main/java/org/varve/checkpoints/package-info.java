/** Likelihood checkpoints (Pyron 2010). */
@NullMarked
package org.varve.checkpoints;

import org.jspecify.annotations.NullMarked;
