package org.varve.dating.adequacy;

/** What real and simulated alignments are compared by. */
enum Statistic {
    /** The mean number of states at a site (Lartillot et al. 2007). */
    DIVERSITY,
    /** The root mean square distance of a taxon's frequencies from those of all taxa at the same sites. */
    COMPOSITION,
    /** Per site, the steps of parsimony beyond one for each new state: changes that return to a state, or reach it twice. */
    SATURATION
}
