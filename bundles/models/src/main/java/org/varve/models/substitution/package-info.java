/** Reversible substitution models and rates across sites. */
@NullMarked
package org.varve.models.substitution;

import org.jspecify.annotations.NullMarked;
