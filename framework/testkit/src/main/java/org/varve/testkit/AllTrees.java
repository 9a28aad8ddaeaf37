package org.varve.testkit;

import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Every topology on a few taxa, and what constraints mean on them, by definition and without the product's shortcuts. */
public final class AllTrees {
    private AllTrees() {}

    /** The taxa A, B, C and so on. */
    public static Taxa taxa(int count) {
        return new Taxa(IntStream.range(0, count)
                .mapToObj(tip -> Character.toString('A' + tip))
                .toList());
    }

    /** A tree as its clades, tips and root included, each with one bit per taxon. */
    public static Set<Integer> clades(Topology topology) {
        return IntStream.range(0, topology.nodes())
                .mapToObj(node -> bits(topology.clade(node)))
                .collect(Collectors.toSet());
    }

    /** An unrooted tree as both sides of all its splits. */
    public static Set<Integer> splits(Set<Integer> clades) {
        int all = Collections.max(clades);
        return clades.stream().flatMap(clade -> Stream.of(clade, all - clade)).collect(Collectors.toSet());
    }

    /** Each tree once: an unrooted one hangs from its last taxon. */
    public static List<Topology> of(int tips, boolean rooted) {
        List<Set<Integer>> trees = List.of(Set.of(1));
        for (int tip = 1; tip < tips; tip++) {
            int bit = 1 << tip;
            boolean anywhere = rooted || tip < tips - 1;
            trees = trees.stream()
                    .flatMap(tree -> tree.stream()
                            .sorted()
                            .filter(clade -> anywhere || clade == bit - 1)
                            .map(sister -> Stream.concat(
                                            Stream.of(bit, sister),
                                            tree.stream()
                                                    .map(clade -> (clade & sister) == sister ? clade | bit : clade))
                                    .collect(Collectors.toSet())))
                    .toList();
        }
        return trees.stream().map(tree -> topology(tree, taxa(tips))).toList();
    }

    private static Topology topology(Set<Integer> clades, Taxa taxa) {
        List<Integer> nodes = clades.stream()
                .sorted(Comparator.comparingInt(Integer::bitCount).thenComparingInt(clade -> clade))
                .toList();
        int[] left = new int[taxa.size() - 1];
        int[] right = new int[left.length];
        for (int fork = 0; fork < left.length; fork++) {
            int clade = nodes.get(taxa.size() + fork);
            left[fork] = IntStream.range(0, taxa.size() + fork)
                    .filter(node -> (nodes.get(node) & ~clade) == 0)
                    .max()
                    .orElseThrow();
            right[fork] = nodes.indexOf(clade - nodes.get(left[fork]));
        }
        return new Topology(taxa, left, right);
    }

    /** The orders in time of a rooted tree's nodes: (n - 1)! over the product of each node's count of forks. */
    public static long rankings(Topology topology) {
        long orders = LongStream.range(1, topology.tips()).reduce(1, (a, b) -> a * b);
        return orders
                / IntStream.range(topology.tips(), topology.nodes())
                        .mapToLong(node -> topology.tipCount(node) - 1)
                        .reduce(1, (a, b) -> a * b);
    }

    public static boolean obeys(Topology topology, Constraint constraint, boolean rooted) {
        if (constraint instanceof Constraint.Clade clade) {
            return (rooted ? clades(topology) : splits(clades(topology)))
                    .stream().anyMatch(one -> (one & ~bits(clade.floating())) == bits(clade.members()));
        }
        if (constraint instanceof Constraint.Not not) {
            return !obeys(topology, not.negated(), rooted);
        }
        return constraint instanceof Constraint.Any any
                ? any.parts().stream().anyMatch(part -> obeys(topology, part, rooted))
                : ((Constraint.All) constraint).parts().stream().allMatch(part -> obeys(topology, part, rooted));
    }

    private static int bits(BitSet taxa) {
        return taxa.stream().map(taxon -> 1 << taxon).sum();
    }
}
