/** The files of a run folder. */
@NullMarked
package org.varve.dating.folder;

import org.jspecify.annotations.NullMarked;
