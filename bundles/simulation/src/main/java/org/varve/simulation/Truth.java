package org.varve.simulation;

import java.util.List;
import java.util.Map;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;

/**
 * A tree and the processes that sequences evolve by on it.
 *
 * @param ages by node; empty if the tree is no time tree
 *
 * @param values the parameters that were drawn or given
 */
record Truth(Topology topology, double[] ages, List<Segment> segments, Map<String, Object> values) {
    /** The sites of one partition, with its branch lengths in substitutions per site. */
    record Segment(String name, int sites, Alphabet alphabet, SiteProcess process, double[] lengths) {}
}
