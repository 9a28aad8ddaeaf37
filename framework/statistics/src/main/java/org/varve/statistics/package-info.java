/** Summaries of draws, their Monte Carlo errors, random streams and an optimiser. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.statistics;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
