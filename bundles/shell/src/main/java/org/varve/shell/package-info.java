/** The Felix shell. */
@NullMarked
package org.varve.shell;

import org.jspecify.annotations.NullMarked;
