package org.varve.api.sampling;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.model.Ancestor;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Topology;

/**
 * One state of a chain. An unrooted tree has a root of no meaning.
 *
 * @param ages by node, tips included; all 0 in an unrooted tree
 * @param lengths by clock, then by the node below the branch, in substitutions per site. A run keeps only their mean.
 * @param values every component of {@code Model.parameters()}, in order
 * @param logPrior up to a constant: the density of the parameters and of the ages and log rates, or of an unrooted tree's lengths
 * @param logReference the log of the reference's density over the prior's, or 0 without a reference
 */
public record Draw(
        Topology topology,
        double[] ages,
        double[][] lengths,
        double[] values,
        double logPrior,
        double logLikelihood,
        double logReference) {
    public double age(Ancestor node) {
        return ages[node.in(topology)];
    }

    public double duration(int branch) {
        return branch == topology.root() ? 0 : ages[topology.parent(branch)] - ages[branch];
    }

    /** Whether a fossil is a sampled ancestor: a tip as old as its parent, on a branch of length 0. */
    public boolean isSampledAncestor(int tip) {
        return ages[tip] > 0 && duration(tip) == 0;
    }

    /** Each branch's length, averaged over the clocks. */
    public double[] meanLengths() {
        double[] means = new double[ages.length];
        for (double[] own : lengths) {
            Arrays.setAll(means, branch -> means[branch] + own[branch] / lengths.length);
        }
        return means;
    }

    /** The tree, with durations for its lengths if it is dated. */
    public IndexedTree tree() {
        return IndexedTree.of(
                topology,
                ages[topology.root()] > 0
                        ? IntStream.range(0, ages.length)
                                .mapToDouble(this::duration)
                                .toArray()
                        : meanLengths());
    }
}
