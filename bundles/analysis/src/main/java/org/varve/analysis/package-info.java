/** Resolves what the user wrote into one model. */
@NullMarked
package org.varve.analysis;

import org.jspecify.annotations.NullMarked;
