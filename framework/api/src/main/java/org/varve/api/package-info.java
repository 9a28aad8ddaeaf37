/** Providers, jobs and errors. */
@Export
@Version("0.2.0")
@NullMarked
package org.varve.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
