/** What makes a run resumable: its record, its inputs and safe writing. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.support.runs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
