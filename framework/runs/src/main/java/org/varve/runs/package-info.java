/** What a command needs in order to read an analysis, record its run and resume it. */
@Export
@Version("1.1.0")
@NullMarked
package org.varve.runs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
