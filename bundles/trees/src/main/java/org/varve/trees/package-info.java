/** Commands that read samples from Varve and from other programs. */
@NullMarked
package org.varve.trees;

import org.jspecify.annotations.NullMarked;
