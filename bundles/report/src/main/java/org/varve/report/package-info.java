/** The page of a run, and its figures. */
@NullMarked
package org.varve.report;

import org.jspecify.annotations.NullMarked;
