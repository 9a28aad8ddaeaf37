/** The search for a posterior's peaks, and the jumps between them. */
@NullMarked
package org.varve.inference.peaks;

import org.jspecify.annotations.NullMarked;
