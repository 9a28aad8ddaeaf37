/** The importers of BEAST 1, BEAST X and BEAST 2. */
@NullMarked
package org.varve.setup.beast;

import org.jspecify.annotations.NullMarked;
