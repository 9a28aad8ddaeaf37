package org.varve.likelihood.vector;

import java.util.BitSet;
import java.util.List;
import org.varve.api.Parallel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A block of patterns that each have their own rate matrix. They share no repeats, and go through the tree one by one. */
final class ProfileBlock implements Block {
    /** The patterns that a thread takes at a time. */
    private static final int RUN = 64;

    private final Topology topology;
    private final int[] order;
    private final SitePatterns patterns;
    private final int[] members;
    private final List<BitSet> patternsByComponent;

    ProfileBlock(Topology topology, SitePatterns patterns, int[] members, List<BitSet> patternsByComponent) {
        this.topology = topology;
        this.patterns = patterns;
        this.members = members;
        this.patternsByComponent = patternsByComponent;
        order = PrunedTree.childrenFirst(topology);
    }

    @Override
    public long work() {
        return (long) members.length
                * topology.nodes()
                * patternsByComponent.size()
                * patterns.alphabet().states();
    }

    @Override
    public void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms) {
        evaluate(lengths, process, terms, 0);
    }

    @Override
    public double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient) {
        Block.addAll(evaluate(lengths, process, terms, gradient.length), gradient);
        return terms.logLikelihood();
    }

    /** Returns each run's derivatives by so many branches: all, or none. */
    private double[][] evaluate(double[] lengths, SiteProcess process, SiteSums.Terms terms, int branches) {
        terms.clearAll();
        double[][] shares = new double[(members.length + RUN - 1) / RUN][branches];
        Parallel.forEach(shares.length, work(), run -> {
            try (Workspace workspace = Workspace.borrow()) {
                workspace.profiles.steps.start(patterns.alphabet(), process);
                for (int place = run * RUN; place < Math.min(members.length, (run + 1) * RUN); place++) {
                    workspace.profiles.steps.load(process.profiles().get(members[place]));
                    evaluate(workspace.profiles, place, lengths, terms, shares[run]);
                }
            }
        });
        return shares;
    }

    private void evaluate(
            ProfilePruning pruning, int place, double[] lengths, SiteSums.Terms terms, double[] gradient) {
        int pattern = members[place];
        PrunedTree tree = new PrunedTree(topology, order, PrunedTree.observed(patterns, pattern));
        pruning.run(tree, taxon -> patterns.code(pattern, taxon), lengths, terms, place);
        double[] weights = new double[patternsByComponent.size()];
        for (int component = 0; component < weights.length; component++) {
            if (!patternsByComponent.get(component).get(pattern)) {
                terms.set(component, place, 0, 0);
            }
        }
        if (gradient.length > 0 && terms.settle(place)) {
            for (int component = 0; component < weights.length; component++) {
                weights[component] = terms.adjoint(component, place) * pruning.steps.likelihood(component);
            }
            pruning.differentiate(tree, weights, gradient);
        }
    }
}
