/** The usual density families and those of MCMCTree. */
@NullMarked
package org.varve.densities;

import org.jspecify.annotations.NullMarked;
