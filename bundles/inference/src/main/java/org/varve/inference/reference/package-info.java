/** A density fitted to a posterior sample, from which stepping stones start. */
@NullMarked
package org.varve.inference.reference;

import org.jspecify.annotations.NullMarked;
