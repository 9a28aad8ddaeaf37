/** The posterior predictive check of the substitution models. */
@NullMarked
package org.varve.dating.adequacy;

import org.jspecify.annotations.NullMarked;
