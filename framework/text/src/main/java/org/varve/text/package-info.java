/** Numbers, names, tables, JSON and NEXUS as text. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.text;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
