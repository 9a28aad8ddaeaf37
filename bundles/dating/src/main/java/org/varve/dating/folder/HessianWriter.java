package org.varve.dating.folder;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.varve.api.likelihood.BranchHessian;
import org.varve.domain.SplitMatch;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** Writes out.BV, which MCMCTree and Varve read as in.BV. */
public final class HessianWriter {
    private HessianWriter() {}

    /** The tree is written as MCMCTree needs it: in the order of the rooted tree, with the root's first clade opened. */
    public static String text(Topology topology, List<BranchHessian> loci) {
        StringBuilder text = new StringBuilder();
        for (BranchHessian locus : loci) {
            BitSet taxa = new SplitMatch(topology, locus).taxa();
            List<Integer> order = new ArrayList<>();
            text.append("\n ")
                    .append(taxa.cardinality())
                    .append("\n\n")
                    .append(newick(topology, taxa, locus.lengths(), order))
                    .append("\n\n");
            text.append(line(order, locus.lengths()))
                    .append('\n')
                    .append(line(order, locus.gradient()))
                    .append("\n\nHessian\n\n");
            order.forEach(edge -> text.append(line(order, locus.hessian()[edge])));
        }
        return text.toString();
    }

    private static String line(List<Integer> order, double[] values) {
        return order.stream().map(edge -> Numbers.rounded(values[edge], 9)).collect(Collectors.joining(" ", " ", "\n"));
    }

    /** Also lists the edges in pre-order. */
    private static String newick(Topology topology, BitSet taxa, double[] lengths, List<Integer> order) {
        UnrootedEdges edges = new UnrootedEdges(topology, taxa);
        int top = topology.commonAncestor(taxa);
        int[] sides = {descend(topology, edges, topology.left(top)), descend(topology, edges, topology.right(top))};
        int opened = topology.isTip(sides[0]) ? sides[1] : sides[0];
        StringBuilder text = new StringBuilder("(");
        // A string is text to write, and a number a node to visit.
        Deque<Object> waiting = new ArrayDeque<>(List.of(sides[0], ", ", sides[1], ");"));
        while (!waiting.isEmpty()) {
            if (!(waiting.element() instanceof Integer node)) {
                text.append(waiting.pop());
                continue;
            }
            waiting.pop();
            if (node != opened) {
                order.add(edges.edgeOf(node));
                text.append(
                        topology.isTip(node) ? NexusWriter.quote(topology.taxa().name(node)) : "(");
                waiting.push((topology.isTip(node) ? ": " : "): ") + Numbers.rounded(lengths[edges.edgeOf(node)], 9));
            }
            if (!topology.isTip(node)) {
                waiting.push(descend(topology, edges, topology.right(node)));
                waiting.push(", ");
                waiting.push(descend(topology, edges, topology.left(node)));
            }
        }
        return text.toString();
    }

    /** The lowest node on a branch's edge, below any nodes at which only one side has data. */
    private static int descend(Topology topology, UnrootedEdges edges, int branch) {
        int node = branch;
        while (!topology.isTip(node)
                && Math.min(edges.edgeOf(topology.left(node)), edges.edgeOf(topology.right(node))) < 0) {
            node = edges.edgeOf(topology.left(node)) < 0 ? topology.right(node) : topology.left(node);
        }
        return node;
    }
}
