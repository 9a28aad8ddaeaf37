package org.varve.trees;

import java.util.Comparator;
import java.util.List;

/** How often a column has one of its categories, with the mixing of the series that is 1 where it does. */
record CategorySummary(String name, String category, double probability, double ess, double rhat, String note) {
    /** The most probable first. */
    static List<CategorySummary> of(String name, List<List<String>> chains) {
        return chains.stream()
                .flatMap(List::stream)
                .distinct()
                .map(category -> {
                    TraceSummary series = TraceSummary.of(
                            name,
                            chains.stream()
                                    .map(chain -> chain.stream()
                                            .mapToDouble(draw -> draw.equals(category) ? 1 : 0)
                                            .toArray())
                                    .toArray(double[][]::new));
                    return new CategorySummary(
                            name, category, series.mean(), series.ess(), series.rhat(), series.note());
                })
                .sorted(Comparator.comparingDouble(summary -> -summary.probability))
                .toList();
    }
}
