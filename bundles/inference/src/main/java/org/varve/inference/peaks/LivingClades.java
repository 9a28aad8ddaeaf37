package org.varve.inference.peaks;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Topology;

/**
 * The clades that tell peaks apart where there is a table of tips: those of the living taxa in a chain's own tree, whatever
 * fossils lie among them. A fossil that wanders would otherwise pass for many peaks.
 */
final class LivingClades {
    private LivingClades() {}

    /** By node, the key of its living taxa if it is one of them or a split between them, and otherwise 0. */
    static long[] keys(ChainState state) {
        MutableTree tree = state.tree;
        long[] sums = state.livingKeys();
        return IntStream.range(0, sums.length)
                .mapToLong(node -> tree.isTip(node) || (sums[tree.left[node]] != 0 && sums[tree.right[node]] != 0)
                        ? sums[node]
                        : 0)
                .toArray();
    }

    /** Those keys for a tree of all taxa, where the model may be a core. Some come more than once. */
    static long[] keys(Model model, Topology whole) {
        BitSet living = model.tipTable().living(model.tips());
        int[] taxa = Embedding.taxaOf(model);
        long[] sums = new long[whole.nodes()];
        living.stream().forEach(tip -> sums[taxa[tip]] = CladeKeys.of(tip));
        for (int node = whole.tips(); node < sums.length; node++) {
            sums[node] = sums[whole.left(node)] + sums[whole.right(node)];
        }
        return sums;
    }
}
