/** Strict readers, whose errors name the line. */
@NullMarked
package org.varve.formats;

import org.jspecify.annotations.NullMarked;
