/** Tree priors for tips with ages. */
@NullMarked
package org.varve.fossilized;

import org.jspecify.annotations.NullMarked;
