package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/** Which edges are near each other. Edges that meet are one step apart. */
final class Neighbourhoods {
    private final int[][] adjacent;

    Neighbourhoods(Topology topology, UnrootedEdges edges) {
        List<Set<Integer>> sets =
                Stream.<Set<Integer>>generate(TreeSet::new).limit(edges.count()).toList();
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            List<Integer> meeting = IntStream.of(node, topology.left(node), topology.right(node))
                    .map(edges::edgeOf)
                    .filter(edge -> edge >= 0)
                    .boxed()
                    .toList();
            meeting.forEach(edge -> sets.get(edge).addAll(meeting));
        }
        adjacent = sets.stream()
                .map(set -> set.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
    }

    /** The edges within so many steps of one, the nearest first. */
    int[] around(int edge, int steps) {
        BitSet seen = new BitSet();
        seen.set(edge);
        IntStream.Builder found = IntStream.builder();
        int[] front = {edge};
        for (int step = 0; step <= steps && front.length > 0; step++) {
            IntStream.Builder next = IntStream.builder();
            for (int from : front) {
                found.add(from);
                for (int to : adjacent[from]) {
                    if (!seen.get(to)) {
                        seen.set(to);
                        next.add(to);
                    }
                }
            }
            front = next.build().toArray();
        }
        return found.build().toArray();
    }

    /**
     * Divides the edges into groups, within which no two are so few steps apart. Taken breadth first on a tree, the
     * first group that fits gives the fewest, and their number does not grow with the tree.
     */
    List<int[]> groupsApart(int steps) {
        int[] groupOf = new int[adjacent.length];
        for (int edge : adjacent.length == 0 ? new int[0] : around(0, adjacent.length)) {
            BitSet taken = new BitSet();
            Arrays.stream(around(edge, steps)).forEach(near -> taken.set(groupOf[near]));
            groupOf[edge] = taken.nextClearBit(1);
        }
        return IntStream.rangeClosed(1, Arrays.stream(groupOf).max().orElse(0))
                .mapToObj(group -> IntStream.range(0, groupOf.length)
                        .filter(edge -> groupOf[edge] == group)
                        .toArray())
                .toList();
    }
}
