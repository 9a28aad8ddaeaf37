/** Simulated trees and sequences. */
@NullMarked
package org.varve.simulation;

import org.jspecify.annotations.NullMarked;
