/** What a posterior is made of. */
@Export
@Version("1.0.0")
@NullMarked
package org.varve.api.model;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
