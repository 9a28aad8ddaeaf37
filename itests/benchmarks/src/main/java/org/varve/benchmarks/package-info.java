/** Microbenchmarks. */
@NullMarked
package org.varve.benchmarks;

import org.jspecify.annotations.NullMarked;
