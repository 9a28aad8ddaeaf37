package org.varve.dating.summary;

import java.util.Arrays;
import java.util.List;
import org.varve.api.sampling.Draw;
import org.varve.phylo.IndexedTree;

/** The ages that a summary's nodes have in each draw: those of their taxa's common ancestors. */
final class CommonAncestors {
    private CommonAncestors() {}

    /** By node, chain and draw. The shape's tips are the given taxa of the draws, and keep no ages. */
    static double[][][] ages(IndexedTree shape, int[] taxa, List<List<Draw>> chains) {
        int[][] children = shape.children();
        double[][][] ages = new double[shape.nodes()][chains.size()][];
        int[] ancestors = Arrays.copyOf(taxa, shape.nodes());
        for (int chain = 0; chain < chains.size(); chain++) {
            for (int node = 0; node < ages.length; node++) {
                ages[node][chain] =
                        new double[node < shape.tips() ? 0 : chains.get(chain).size()];
            }
            for (int i = 0; i < chains.get(chain).size(); i++) {
                Draw draw = chains.get(chain).get(i);
                IndexedTree tree = IndexedTree.of(draw.topology(), draw.ages());
                for (int node = shape.tips(); node < ages.length; node++) {
                    ancestors[node] = ancestors[children[node][0]];
                    for (int child : children[node]) {
                        ancestors[node] = tree.commonAncestor(ancestors[node], ancestors[child]);
                    }
                    ages[node][chain][i] = draw.ages()[ancestors[node]];
                }
            }
        }
        return ages;
    }
}
