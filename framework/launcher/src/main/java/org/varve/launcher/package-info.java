/** The only code outside the framework. */
@NullMarked
package org.varve.launcher;

import org.jspecify.annotations.NullMarked;
