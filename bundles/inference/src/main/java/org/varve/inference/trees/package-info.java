/** The sampler of topologies, unrooted or dated. */
@NullMarked
package org.varve.inference.trees;

import org.jspecify.annotations.NullMarked;
