/** The Markov chain: its engine, its schedule of moves and its heated companions. */
@NullMarked
package org.varve.inference.chain;

import org.jspecify.annotations.NullMarked;
