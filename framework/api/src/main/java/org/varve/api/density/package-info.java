/** Normalised densities and their families. */
@Export
@Version("0.2.0")
@NullMarked
package org.varve.api.density;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
