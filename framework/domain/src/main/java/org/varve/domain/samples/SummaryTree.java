package org.varve.domain.samples;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.phylo.IndexedTree;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.NexusWriter;

/**
 * One topology with a sample's figures on it. A node's age in a tree is that of its taxa's common ancestor there, so that
 * no summary is older than its parent's (Heled and Bouckaert 2013). A length is the mean over the trees with that branch.
 */
public final class SummaryTree {
    /** Means come from every tree. Other figures come from evenly spaced ones, with at most this many ages in all. */
    private static final int MOST_KEPT = 5_000_000;

    public final IndexedTree shape;
    public final BitSet[] clades;

    private final CladeCensus census;
    private final TreeSample sample;
    private final long[] keys;
    private final int[][] children;
    private final double[] ageSums;
    private final double[] lengthSums;
    private final int spacing;
    private final double[][] kept;

    public SummaryTree(CladeCensus census, SummaryMethod method) {
        this.census = census;
        sample = census.sample;
        shape = method.topology(census);
        clades = shape.clades();
        keys = shape.cladeKeys();
        children = shape.children();
        ageSums = new double[shape.nodes()];
        lengthSums = new double[shape.nodes()];
        spacing = (int) Math.ceil((double) sample.size() * shape.tips() / MOST_KEPT);
        kept = new double[shape.nodes()][];
        Arrays.setAll(
                kept,
                node -> new double[isDated() && node >= shape.tips() ? (sample.size() + spacing - 1) / spacing : 0]);
        Long2IntOpenHashMap nodeOfKey =
                new Long2IntOpenHashMap(keys, IntStream.range(0, keys.length).toArray());
        nodeOfKey.defaultReturnValue(-1);
        sample.forEach(
                isDated()
                        ? this::addAges
                        : (tree, number) -> {
                            long[] own = tree.cladeKeys();
                            for (int node = 0; node < tree.root(); node++) {
                                if (nodeOfKey.get(own[node]) >= 0) {
                                    lengthSums[nodeOfKey.get(own[node])] += tree.lengths()[node];
                                }
                            }
                        });
    }

    public boolean isDated() {
        return sample.kind() == TreeSample.Kind.DATED;
    }

    private void addAges(IndexedTree tree, int number) {
        double[] depths = new double[tree.nodes()];
        double height = 0;
        for (int node = tree.root() - 1; node >= 0; node--) {
            depths[node] = depths[tree.parents()[node]] + tree.lengths()[node];
            height = Math.max(height, depths[node]);
        }
        int[] ancestors = new int[shape.nodes()];
        for (int node = 0; node < ancestors.length; node++) {
            ancestors[node] = node < shape.tips() ? node : ancestors[children[node][0]];
            for (int child : children[node]) {
                ancestors[node] = tree.commonAncestor(ancestors[node], ancestors[child]);
            }
            ageSums[node] += height - depths[ancestors[node]];
            if (node >= shape.tips() && number % spacing == 0) {
                kept[node][number / spacing] = height - depths[ancestors[node]];
            }
        }
    }

    /** The internal nodes, each before its descendants. */
    public int[] nodes() {
        return IntStream.iterate(shape.root(), node -> node >= shape.tips(), node -> node - 1)
                .toArray();
    }

    public double probability(int node) {
        return node < shape.tips() ? 1 : census.probability(keys[node]);
    }

    public double meanAge(int node) {
        return ageSums[node] / sample.size();
    }

    private Sample ages(int node) {
        // Sorted in place, they cost nothing to sort again.
        Arrays.sort(kept[node]);
        return new Sample(kept[node]);
    }

    private double length(int node) {
        return isDated()
                ? meanAge(shape.parents()[node]) - meanAge(node)
                : lengthSums[node] / (probability(node) * sample.size());
    }

    /** A name for a node: two tips whose common ancestor it is. */
    public String spanning(int node) {
        return Arrays.stream(children[node], 0, 2)
                .mapToObj(child -> sample.taxa().name(clades[child].nextSetBit(0)))
                .collect(Collectors.joining("+"));
    }

    /** One row per internal node, but for the root of an unrooted tree. */
    public List<Map<String, Object>> rows() {
        return Arrays.stream(nodes())
                .filter(node -> sample.isRooted() || node != shape.root())
                .mapToObj(node -> {
                    Map<String, Object> row = Json.object("probability", probability(node));
                    if (isDated()) {
                        Sample ages = ages(node);
                        row.putAll(Json.object(
                                "mean",
                                meanAge(node),
                                "sd",
                                ages.sd(),
                                "median",
                                ages.quantile(0.5),
                                "hpd_low",
                                ages.hpd().min(),
                                "hpd_high",
                                ages.hpd().max()));
                    } else {
                        row.put("length", node == shape.root() ? Double.NaN : length(node));
                    }
                    row.put("taxa", CladeCensus.cell(census.names(clades[node])));
                    return row;
                })
                .toList();
    }

    /** The tree with its taxa's names and its lengths. */
    public String newick() {
        return NexusWriter.newick(
                shape.root(),
                node -> children[node],
                tip -> NexusWriter.quote(sample.taxa().name(tip)),
                this::length,
                node -> "");
    }

    /** The tree as a NEXUS file for FigTree. A node without a name has an empty one. */
    public String nexus(String title, IntFunction<String> names) {
        return NexusWriter.header(sample.taxa(), title)
                + NexusWriter.tree("summary", shape, sample.isRooted(), this::length, node -> {
                    if (node < shape.tips()) {
                        return "";
                    }
                    String name = names.apply(node).isEmpty() ? "" : NexusWriter.cladeField(names.apply(node)) + ",";
                    Sample ages = ages(node);
                    return name
                            + (isDated()
                                    ? NexusWriter.ageFields(meanAge(node), ages.quantile(0.5), ages.hpd()) + ","
                                    : "")
                            + "posterior=" + probability(node);
                })
                + NexusWriter.END;
    }
}
