package org.varve.phylo;

import java.util.Arrays;
import java.util.BitSet;

/** Takes trees down to some of their taxa, which keep their order. */
public final class Pruning {
    /**
     * A pruned tree.
     *
     * @param nodes the node of the whole tree that each of its nodes is
     * @param branches for each node of the whole tree, the pruned branch on which it lies or from which it hangs; above
     *     the pruned root, that root
     */
    public record Pruned(Topology topology, int[] nodes, int[] branches) {
        /** A figure of each node, such as its age, for the nodes that are left. */
        public double[] select(double[] byNode) {
            return Arrays.stream(nodes).mapToDouble(node -> byNode[node]).toArray();
        }
    }

    private final BitSet kept;
    private final Taxa taxa;

    /** Two or more taxa must be kept. */
    public Pruning(Taxa all, BitSet kept) {
        this.kept = (BitSet) kept.clone();
        taxa = new Taxa(all.names(kept));
    }

    public Taxa taxa() {
        return taxa;
    }

    /** Those of some taxa that are kept, by their new numbers. */
    public BitSet onto(BitSet some) {
        BitSet renumbered = new BitSet();
        for (int taxon = kept.nextSetBit(0), next = 0; taxon >= 0; taxon = kept.nextSetBit(taxon + 1), next++) {
            renumbered.set(next, some.get(taxon));
        }
        return renumbered;
    }

    public Pruned of(Topology whole) {
        int tips = taxa.size();
        int[] left = new int[tips - 1];
        int[] right = new int[tips - 1];
        int[] nodes = new int[2 * tips - 1];
        int[] branches = new int[whole.nodes()];
        int next = 0;
        for (int node = 0; node < branches.length; node++) {
            int first = whole.isTip(node) ? -1 : branches[whole.left(node)];
            int second = whole.isTip(node) ? -1 : branches[whole.right(node)];
            boolean forks = first >= 0 && second >= 0;
            if (forks) {
                left[next - tips] = first;
                right[next - tips] = second;
            }
            if (forks || (whole.isTip(node) && kept.get(node))) {
                nodes[next] = node;
                branches[node] = next++;
            } else {
                branches[node] = Math.max(first, second);
            }
        }
        for (int node = whole.root() - 1; node >= 0; node--) {
            branches[node] = branches[node] < 0 ? branches[whole.parent(node)] : branches[node];
        }
        return new Pruned(new Topology(taxa, left, right), nodes, branches);
    }
}
