/** The likelihood of branch lengths. */
@Export
@Version("0.2.0")
@NullMarked
package org.varve.api.likelihood;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
