/** The likelihood of morphological characters, which differ in their states and may be conditioned on varying. */
@NullMarked
package org.varve.likelihood.characters;

import org.jspecify.annotations.NullMarked;
