/** The prior, as terms that follow a chain's changes. */
@NullMarked
package org.varve.inference.prior;

import org.jspecify.annotations.NullMarked;
