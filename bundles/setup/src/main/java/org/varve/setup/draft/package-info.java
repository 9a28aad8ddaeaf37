/** Another program's model in terms that all importers share, and its translation into an analysis. */
@NullMarked
package org.varve.setup.draft;

import org.jspecify.annotations.NullMarked;
