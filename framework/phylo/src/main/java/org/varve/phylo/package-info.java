/** Immutable values: taxa, trees and alignments. */
@Export
@Version("0.2.0")
@NullMarked
package org.varve.phylo;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
