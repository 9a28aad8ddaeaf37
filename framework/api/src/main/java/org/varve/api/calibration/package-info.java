/** The methods that say whether calibrations can be trusted. */
@Export
@Version("1.0.0")
@NullMarked
package org.varve.api.calibration;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
