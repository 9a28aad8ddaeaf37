package org.varve.likelihood.characters;

import static org.varve.api.likelihood.PartialsKernel.NONE;

import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** Whole trees for morphology. A node's buffer looks down its branch, and the one after all those looks up it. */
public final class CharacterKernel implements LikelihoodKernel {
    private final CharacterPartials steps;
    private final int nodes;

    public CharacterKernel(SitePatterns patterns, int categories) {
        nodes = 2 * patterns.taxa() - 1;
        steps = new CharacterPartials(patterns, categories, 2 * nodes);
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        int root = topology.root();
        for (int node = 0; node < root; node++) {
            if (node < topology.tips()) {
                steps.tip(node, node, lengths[node], process);
            } else {
                steps.join(node, topology.left(node), topology.right(node), lengths[node], process);
            }
        }
        return steps.logLikelihood(topology.left(root), topology.right(root), NONE, process);
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        double logLikelihood = logLikelihood(topology, lengths, process);
        double[] influences = steps.influences();
        int root = topology.root();
        for (int node = root - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int sibling = topology.left(parent) + topology.right(parent) - node;
            int above = parent == root ? NONE : nodes + parent;
            gradient[node] = steps.slope(node, sibling, above, root, influences, process);
            if (node >= topology.tips()) {
                steps.join(nodes + node, sibling, above, lengths[node], process);
            }
        }
        return logLikelihood;
    }

    @Override
    public void close() {}
}
