/** Marginal likelihoods, from chains along a path of densities. */
@NullMarked
package org.varve.evidence;

import org.jspecify.annotations.NullMarked;
