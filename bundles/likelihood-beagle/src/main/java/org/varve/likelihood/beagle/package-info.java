/** The adapter to BEAGLE. */
@NullMarked
package org.varve.likelihood.beagle;

import org.jspecify.annotations.NullMarked;
