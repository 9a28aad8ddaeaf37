package org.varve.phylo;

import java.util.List;

/**
 * A rooted tree as a file gives it, polytomies included. Children come before their parent.
 *
 * @param comment the text of the bracketed comments before the tree
 */
public record Tree(List<Node> nodes, String comment) {
    /**
     * One node and the branch above it.
     *
     * @param length NaN when the file gives none
     * @param comment the text of the node's bracketed comments
     */
    public record Node(List<Integer> children, String label, double length, String comment, int line) {
        public Node {
            children = List.copyOf(children);
        }

        public boolean isTip() {
            return children.isEmpty();
        }
    }

    /** A binary form of a tree, and the node that each of the tree's own nodes became. */
    public record Resolution(Topology topology, int[] nodeOf, double[] lengths) {}

    public Tree {
        nodes = List.copyOf(nodes);
    }

    public Taxa taxa() {
        return new Taxa(nodes.stream().filter(Node::isTip).map(Node::label).toList());
    }

    /** Resolves each polytomy with branches of length zero, which leaves the likelihood as it is. */
    public Resolution resolve() {
        Taxa taxa = taxa();
        int tips = taxa.size();
        int[] left = new int[tips - 1];
        int[] right = new int[tips - 1];
        int[] nodeOf = new int[nodes.size()];
        double[] lengths = new double[2 * tips - 1];
        int nextTip = 0;
        int forks = 0;
        for (int i = 0; i < nodeOf.length; i++) {
            List<Integer> children = nodes.get(i).children();
            int joined = children.isEmpty() ? nextTip++ : nodeOf[children.get(0)];
            for (int k = 1; k < children.size(); k++) {
                left[forks] = joined;
                right[forks] = nodeOf[children.get(k)];
                joined = tips + forks++;
            }
            nodeOf[i] = joined;
            lengths[joined] += nodes.get(i).length();
        }
        lengths[2 * tips - 2] = 0;
        return new Resolution(new Topology(taxa, left, right), nodeOf, lengths);
    }
}
