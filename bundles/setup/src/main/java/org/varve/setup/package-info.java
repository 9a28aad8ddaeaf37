/** The first files of an analysis. */
@NullMarked
package org.varve.setup;

import org.jspecify.annotations.NullMarked;
