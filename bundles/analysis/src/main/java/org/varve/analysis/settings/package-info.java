/** What an analysis file says, before any other file is read. */
@NullMarked
package org.varve.analysis.settings;

import org.jspecify.annotations.NullMarked;
