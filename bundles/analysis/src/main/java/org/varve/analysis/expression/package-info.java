/** Density and model expressions. */
@NullMarked
package org.varve.analysis.expression;

import org.jspecify.annotations.NullMarked;
