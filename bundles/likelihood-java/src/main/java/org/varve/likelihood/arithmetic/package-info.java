/** The one shape of vectors, and functions of arrays, which the kernels of molecules and of morphology share. */
@NullMarked
package org.varve.likelihood.arithmetic;

import org.jspecify.annotations.NullMarked;
