package org.varve.domain.samples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.phylo.IndexedTree;

/** The ways to choose one topology for a sample. */
public enum SummaryMethod {
    /** The clades that over half of the trees have. */
    MAJORITY,
    /** The sampled tree with the largest product of clade probabilities. */
    MCC,
    /** The most probable tree of the conditional clade distribution (Larget 2013), which need not have been sampled. */
    CCD;

    /** The topology. Its lengths have no meaning. */
    public IndexedTree topology(CladeCensus census) {
        // The slack keeps two clades of one half each from both passing, when their weights are rounded.
        double half = (0.5 + 1e-12) * census.sample.totalWeight();
        return switch (this) {
            case MAJORITY ->
                nest(
                        census.sample.taxa().size(),
                        census.common.stream()
                                .filter(clade -> census.sample.weight(clade.trees()) > half)
                                .map(CladeCensus.Clade::taxa)
                                .toList());
            case MCC -> mostCredible(census);
            case CCD -> nest(census.sample.taxa().size(), new ConditionalClades(census).best());
        };
    }

    private static IndexedTree mostCredible(CladeCensus census) {
        List<IndexedTree> best = new ArrayList<>();
        double[] highest = {Double.NEGATIVE_INFINITY};
        census.sample.forEach((tree, number) -> {
            long[] keys = tree.cladeKeys();
            double credibility = 0;
            for (int node = tree.root() - 1; node >= tree.tips() && credibility > highest[0]; node--) {
                credibility += Math.log(census.probability(keys[node]));
            }
            if (credibility > highest[0]) {
                highest[0] = credibility;
                best.clear();
                best.add(tree);
            }
        });
        return best.get(0);
    }

    /** The tree of some compatible clades below the root. */
    private static IndexedTree nest(int tips, List<BitSet> clades) {
        List<BitSet> rising = clades.stream()
                .sorted(Comparator.comparingInt(BitSet::cardinality))
                .toList();
        int root = tips + rising.size();
        int[] parents = new int[root + 1];
        int[] tops = IntStream.range(0, tips).toArray();
        Arrays.fill(parents, root);
        parents[root] = -1;
        for (int node = tips; node < root; node++) {
            for (int tip : rising.get(node - tips).stream().toArray()) {
                parents[tops[tip]] = node;
                tops[tip] = node;
            }
        }
        return new IndexedTree(tips, parents, new double[parents.length]);
    }
}
