/** Filters of tree samples, and estimators of marginal likelihoods. */
@Export
@Version("1.0.0")
@NullMarked
package org.varve.api.trees;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
