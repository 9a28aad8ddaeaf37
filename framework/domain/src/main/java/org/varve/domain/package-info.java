/** Logic on calibrations, clades and nodes that several commands share. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.domain;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
