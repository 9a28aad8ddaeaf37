/** Samples of trees: reading, counting and summarising them. */
@Export
@Version("0.1.0")
@NullMarked
package org.varve.support.trees;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
