/** The machine's files, terminal, threads and memory, for Varve's own bundles. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.host;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
