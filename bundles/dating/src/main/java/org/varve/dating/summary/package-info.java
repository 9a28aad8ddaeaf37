/** Convergence diagnostics and posterior summaries. */
@NullMarked
package org.varve.dating.summary;

import org.jspecify.annotations.NullMarked;
