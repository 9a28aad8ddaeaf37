/** The state of a chain, its undo and its prior. */
@NullMarked
package org.varve.inference.state;

import org.jspecify.annotations.NullMarked;
