/** The provider catalogue, jobs and the command line. */
@NullMarked
package org.varve.runtime;

import org.jspecify.annotations.NullMarked;
