/** The likelihood of branch lengths. */
@Export
@Version("1.0.0")
@NullMarked
package org.varve.api.likelihood;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
