/** The diagnostics of Near et al. 2005, Marshall 2008 and Dornburg et al. 2011. */
@NullMarked
package org.varve.crossvalidation;

import org.jspecify.annotations.NullMarked;
