/** The CladeAge density of Matschiner et al. 2020. */
@NullMarked
package org.varve.cladeage;

import org.jspecify.annotations.NullMarked;
