package org.varve.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.varve.domain.ConstraintParser;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.statistics.MonteCarlo;

/** The branches on which a sample puts one query, in the tree of the taxa that do not float. */
final class Placements {
    private static final int MOST_TESTED = 4;
    private static final double LEAST_LISTED = 0.01;

    record Place(String name, double probability, double standardError, String sisterTo) {}

    /** One row per branch, the most probable first. */
    final List<Place> rows = new ArrayList<>();

    /** The most probable branches, as hypotheses. */
    final Map<String, Constraint> hypotheses = new LinkedHashMap<>();

    /** The floating taxa include the query. */
    Placements(Tally tally, BitSet query, BitSet floating) {
        TreeSample sample = tally.sample;
        BitSet others = (BitSet) floating.clone();
        others.andNot(query);
        Map<BitSet, Integer> counts = new LinkedHashMap<>();
        sample.forEach((tree, number) -> {
            int parent = tree.parents()[query.nextSetBit(0)];
            BitSet[] clades = tree.clades();
            // At an unrooted tree's root, the two other branches are one edge, and either side names it.
            int node = sample.isRooted() || parent != tree.root()
                    ? parent
                    : Arrays.stream(tree.children()[parent])
                            .filter(child -> !query.get(child))
                            .findFirst()
                            .orElseThrow();
            clades[node].andNot(floating);
            while (clades[node].isEmpty()) {
                node = tree.parents()[node];
                clades[node].andNot(floating);
            }
            counts.merge(Background.smallerSide(clades[node], query, sample), 1, Integer::sum);
        });
        counts.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .filter(entry -> rows.isEmpty() || entry.getValue() >= LEAST_LISTED * sample.size())
                .forEach(entry -> {
                    Constraint place = ConstraintParser.clade(entry.getKey(), others, sample.taxa())
                            .and(ConstraintParser.clade(
                                    Background.union(entry.getKey(), query.stream()), others, sample.taxa()));
                    MonteCarlo share = tally.share(place);
                    String name = "place" + (rows.size() + 1);
                    rows.add(new Place(
                            name,
                            share.mean(),
                            share.standardError(),
                            CladeCensus.cell(sample.taxa().names(entry.getKey()))));
                    if (hypotheses.size() < MOST_TESTED) {
                        hypotheses.put(name, place);
                    }
                });
    }
}
