/** Priors on node ages. */
@NullMarked
package org.varve.models.ages;

import org.jspecify.annotations.NullMarked;
