package org.varve.sensitivity;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.api.sampling.Draw;
import org.varve.phylo.Topology;

/** The nodes of the living taxa's tree that fossils can calibrate, by where tip dating puts them (Ronquist et al. 2012). */
final class FossilNodes {
    /** A fossil calibrates only a node from which it descends with this probability. */
    static final double SURE = 0.95;

    /** The common ancestor of some living taxa, and the probability that a fossil descends from it. */
    record Node(BitSet taxa, double probability) {}

    /** For each clade that most draws have: how often each taxon descends from its ancestor. */
    private final Map<BitSet, int[]> descents = new LinkedHashMap<>();

    private final int count;

    FossilNodes(List<Draw> draws, BitSet living) {
        count = draws.size();
        Map<BitSet, Integer> seen = new LinkedHashMap<>();
        for (Draw draw : draws) {
            Topology tree = draw.topology();
            IntStream.range(tree.tips(), tree.nodes())
                    .mapToObj(node -> {
                        BitSet clade = tree.clade(node);
                        clade.and(living);
                        return clade;
                    })
                    .filter(clade -> clade.cardinality() > 1)
                    .distinct()
                    .forEach(clade -> seen.merge(clade, 1, Integer::sum));
        }
        seen.forEach((clade, times) -> {
            if (2 * times > count) {
                int[] tally = new int[draws.get(0).topology().tips()];
                for (Draw draw : draws) {
                    draw.topology().clade(draw.topology().commonAncestor(clade)).stream()
                            .forEach(taxon -> tally[taxon]++);
                }
                descents.put(clade, tally);
            }
        });
    }

    /** The least inclusive such node; empty if the fossil may lie outside the crown of all living taxa. */
    Optional<Node> of(int fossil) {
        return descents.keySet().stream()
                .map(clade -> new Node(clade, (double) requireNonNull(descents.get(clade))[fossil] / count))
                .filter(node -> node.probability >= SURE)
                .min(Comparator.comparingInt(node -> node.taxa.cardinality()));
    }
}
