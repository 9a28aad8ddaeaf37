/** The commands and the loop of a dating run. */
@NullMarked
package org.varve.dating;

import org.jspecify.annotations.NullMarked;
