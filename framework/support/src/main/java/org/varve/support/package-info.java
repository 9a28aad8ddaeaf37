/** Helpers that bundles share and that no service signature needs. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.support;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
