/** Models of rates across branches. */
@NullMarked
package org.varve.models.clock;

import org.jspecify.annotations.NullMarked;
