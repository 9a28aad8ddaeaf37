/** The commands that read and evaluate, and never sample. */
@NullMarked
package org.varve.analysis.commands;

import org.jspecify.annotations.NullMarked;
