package org.varve.api.sampling;

import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;

/**
 * One state of a chain over topologies. An unrooted tree has a root of no meaning.
 *
 * @param lengths by node: substitutions per site, averaged over the clocks
 * @param ages by node; all 0 in an unrooted tree
 * @param values every component of {@code TreeModel.parameters()}, in order
 * @param logReference the log of the reference's density over the prior's, or 0 without a reference
 */
public record TreeDraw(
        Topology topology,
        double[] lengths,
        double[] ages,
        double[] values,
        double logPrior,
        double logLikelihood,
        double logReference) {
    /** The tree, with durations for its lengths if it is dated. */
    public IndexedTree tree() {
        double[] durations = new double[ages.length];
        for (int node = 0; node < topology.root(); node++) {
            durations[node] = ages[topology.parent(node)] - ages[node];
        }
        return IndexedTree.of(topology, ages[topology.root()] > 0 ? durations : lengths);
    }
}
