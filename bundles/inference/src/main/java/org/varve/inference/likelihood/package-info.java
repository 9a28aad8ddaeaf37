/** The exact likelihood and its quadratic surrogate. */
@NullMarked
package org.varve.inference.likelihood;

import org.jspecify.annotations.NullMarked;
