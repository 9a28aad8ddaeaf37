package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.varve.api.model.Chronology;
import org.varve.phylo.Topology;

/**
 * Sets of nodes whose ages are worth scaling together. Nodes joined by short branches cannot move far alone, so they
 * are clustered by single linkage, as in a multigrid. Subtrees are added. A set is kept only if it is a good deal larger
 * than the last one kept within it, which bounds the total size by n log n.
 */
final class AgeGroups {
    private static final double CLUSTER_GROWTH = 1.25;
    private static final double SUBTREE_GROWTH = 1.5;

    private AgeGroups() {}

    /** Sets of two or more owners, short of all of them. */
    static Set<BitSet> of(Chronology chronology, double[] typicalAges) {
        Topology topology = chronology.topology();
        List<Integer> branches =
                IntStream.range(topology.tips(), topology.root()).boxed().toList();
        Set<BitSet> groups = new LinkedHashSet<>();
        join(
                chronology,
                branches.stream()
                        .sorted(Comparator.comparingDouble(
                                branch -> typicalAges[topology.parent(branch)] / typicalAges[branch]))
                        .toList(),
                CLUSTER_GROWTH,
                groups);
        join(
                chronology,
                branches.stream()
                        .sorted(Comparator.comparingInt(topology::parent))
                        .toList(),
                SUBTREE_GROWTH,
                groups);
        groups.remove(all(chronology));
        return groups;
    }

    static BitSet all(Chronology chronology) {
        BitSet owners = new BitSet();
        Arrays.stream(chronology.owners()).skip(chronology.topology().tips()).forEach(owners::set);
        return owners;
    }

    private static void join(Chronology chronology, List<Integer> branches, double growth, Set<BitSet> groups) {
        int[] owners = chronology.owners();
        int[] leaders = owners.clone();
        int[] largestKept = new int[owners.length];
        Map<Integer, BitSet> members = new HashMap<>();
        for (int branch : branches) {
            int lower = leader(leaders, branch);
            int upper = leader(leaders, chronology.topology().parent(branch));
            if (lower == upper) {
                continue;
            }
            leaders[lower] = upper;
            BitSet joined = members.computeIfAbsent(upper, key -> new BitSet());
            joined.or(members.getOrDefault(lower, joined));
            members.remove(lower);
            joined.set(lower);
            joined.set(upper);
            largestKept[upper] = Math.max(largestKept[upper], largestKept[lower]);
            if (joined.cardinality() >= growth * largestKept[upper]) {
                largestKept[upper] = joined.cardinality();
                groups.add((BitSet) joined.clone());
            }
        }
    }

    private static int leader(int[] leaders, int node) {
        int leader = node;
        while (leaders[leader] != leader) {
            leaders[leader] = leaders[leaders[leader]];
            leader = leaders[leader];
        }
        return leader;
    }
}
