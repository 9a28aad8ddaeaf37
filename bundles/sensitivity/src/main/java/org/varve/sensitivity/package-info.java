/** One analysis under several settings, side by side. */
@NullMarked
package org.varve.sensitivity;

import org.jspecify.annotations.NullMarked;
