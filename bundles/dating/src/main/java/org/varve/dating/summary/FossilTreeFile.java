package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import org.varve.api.density.Range;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.statistics.Mixing;
import org.varve.text.NexusWriter;

/**
 * A summary tree with fossils, for FigTree. Nodes and tips stand at their mean ages. A fossil that is more often an ancestor than
 * not lies on its sister's branch, as a tip on a branch of length 0, unless that sister is the older.
 */
record FossilTreeFile(
        Taxa taxa,
        IndexedTree shape,
        Map<Integer, NodeAge> nodes,
        List<FossilTips.Fossil> fossils,
        IntToDoubleFunction probabilities) {
    String nexus(String title) {
        Map<Integer, FossilTips.Fossil> byTip =
                fossils.stream().collect(Collectors.toMap(fossil -> fossil.tip().taxon(), fossil -> fossil));
        Estimate today = new Estimate(0, 0, 0, new Range(0, 0), new Mixing(0, 0));
        int[][] children = shape.children();
        Estimate[] ages = new Estimate[shape.nodes()];
        for (int node = 0; node < ages.length; node++) {
            FossilTips.Fossil own = byTip.get(node);
            ages[node] =
                    node >= shape.tips() ? requireNonNull(nodes.get(node)).estimate() : own == null ? today : own.age();
            for (int child : children[node]) {
                FossilTips.Fossil fossil = byTip.get(child);
                if (fossil != null
                        && fossil.ancestor() > 0.5
                        && Arrays.stream(children[node])
                                .allMatch(other -> other == child
                                        || ages[other].mean() < fossil.age().mean())) {
                    ages[node] = fossil.age();
                }
            }
        }
        return NexusWriter.header(taxa, title)
                + NexusWriter.tree(
                        "summary",
                        shape,
                        true,
                        node -> Math.max(0, ages[shape.parents()[node]].mean() - ages[node].mean()),
                        node -> {
                            String age =
                                    NexusWriter.ageFields(ages[node].mean(), ages[node].median(), ages[node].hpd());
                            FossilTips.Fossil fossil = byTip.get(node);
                            if (node < shape.tips()) {
                                return fossil == null ? "" : age + ",ancestor=" + fossil.ancestor();
                            }
                            return NexusWriter.cladeField(
                                            requireNonNull(nodes.get(node)).label()) + "," + age + ",posterior="
                                    + probabilities.applyAsDouble(node);
                        })
                + NexusWriter.END;
    }
}
