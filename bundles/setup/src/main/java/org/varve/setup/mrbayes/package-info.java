/** The importer of MrBayes blocks. */
@NullMarked
package org.varve.setup.mrbayes;

import org.jspecify.annotations.NullMarked;
