/** What calibrations and a tree prior really say together (Warnock et al. 2015). */
@NullMarked
package org.varve.priors;

import org.jspecify.annotations.NullMarked;
