/** The sampler: its chains and their schedule. */
@NullMarked
package org.varve.inference;

import org.jspecify.annotations.NullMarked;
