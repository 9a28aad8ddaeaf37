package org.varve.phylo;

import java.util.List;

/**
 * A rooted tree as a file gives it, polytomies included. Children come before their parent.
 *
 * @param comment the text of the bracketed comments before the tree
 * @param waypoints the nodes with one child that have a name or a comment, each after those below it
 */
public record Tree(List<Node> nodes, String comment, List<Waypoint> waypoints, Origin origin) {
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

    /**
     * A node with one child, such as a sampled ancestor or a taxonomy's family of one genus. It is not among the nodes.
     *
     * @param below the node on whose branch it lies
     * @param distance how far above that node; NaN when the file gives no length
     */
    public record Waypoint(int below, double distance, String label, String comment, int line) {}

    /**
     * A tree's place in a sampler's log.
     *
     * @param state NaN when the log gives none
     * @param replicate which of the log's runs drew it; empty when the log names none
     */
    public record Origin(double state, String replicate) {
        public static final Origin UNKNOWN = new Origin(Double.NaN, "");
    }

    public Tree {
        nodes = List.copyOf(nodes);
        waypoints = List.copyOf(waypoints);
    }

    public Tree(List<Node> nodes, String comment) {
        this(nodes, comment, List.of(), Origin.UNKNOWN);
    }

    public Tree from(Origin place) {
        return new Tree(nodes, comment, waypoints, place);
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
