/** Samples of trees and traces, Varve's own and other programs'. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.domain.samples;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
