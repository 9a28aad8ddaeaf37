/** Tests of hypotheses about the topology, after Bergsten et al. 2013. */
@NullMarked
package org.varve.topology;

import org.jspecify.annotations.NullMarked;
