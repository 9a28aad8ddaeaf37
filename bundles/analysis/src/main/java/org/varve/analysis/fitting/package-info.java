/** What an analysis learns from its sequences before it is sampled: which models fit, and the sites' profiles. */
@NullMarked
package org.varve.analysis.fitting;

import org.jspecify.annotations.NullMarked;
