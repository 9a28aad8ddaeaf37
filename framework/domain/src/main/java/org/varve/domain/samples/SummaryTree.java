package org.varve.domain.samples;

import com.carrotsearch.hppc.LongIntHashMap;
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

    /** So many even steps of weight stand for a weighted sample. */
    private static final int KEPT_BY_WEIGHT = 20_000;

    public final IndexedTree shape;
    public final BitSet[] clades;

    private final CladeCensus census;
    private final TreeSample sample;
    private final long[] keys;
    private final int[][] children;
    private final double[] ageSums;
    private final double[] lengthSums;
    private final boolean dated;
    private final double total;

    /** The weight from one kept tree to the next. A tree that is heavier is kept several times. */
    private final double spacing;

    private final double[][] kept;
    private double passed;
    private int filled;

    public SummaryTree(CladeCensus census, SummaryMethod method) {
        this(census, method.topology(census));
    }

    /** The figures on a given topology, which has the form of the sample's trees. */
    public SummaryTree(CladeCensus census, IndexedTree shape) {
        this.census = census;
        this.shape = shape;
        sample = census.sample;
        dated = sample.kind() == TreeSample.Kind.DATED;
        total = sample.totalWeight();
        clades = shape.clades();
        keys = shape.cladeKeys();
        children = shape.children();
        ageSums = new double[shape.nodes()];
        lengthSums = new double[shape.nodes()];
        spacing = sample.isWeighted()
                ? total / Math.min(KEPT_BY_WEIGHT, MOST_KEPT / shape.tips())
                : Math.ceil(total * shape.tips() / MOST_KEPT);
        int places = (int) (sample.isWeighted() ? Math.round(total / spacing) : Math.ceil(total / spacing));
        kept = new double[shape.nodes()][];
        Arrays.setAll(kept, node -> new double[dated && node >= shape.tips() ? places : 0]);
        LongIntHashMap nodeOfKey =
                LongIntHashMap.from(keys, IntStream.range(0, keys.length).toArray());
        sample.forEach(dated ? this::addAges : (tree, number) -> addLengths(tree, sample.weight(number), nodeOfKey));
    }

    private void addLengths(IndexedTree tree, double weight, LongIntHashMap nodeOfKey) {
        long[] own = tree.cladeKeys();
        for (int node = 0; node < tree.root(); node++) {
            int same = nodeOfKey.getOrDefault(own[node], -1);
            if (same >= 0) {
                lengthSums[same] += weight * tree.lengths()[node];
            }
        }
    }

    public boolean isDated() {
        return dated;
    }

    private void addAges(IndexedTree tree, int number) {
        double[] ages = TimeTrees.ages(tree);
        double weight = sample.weight(number);
        int first = filled;
        passed += weight;
        while (filled < kept[shape.root()].length && filled * spacing < passed) {
            filled++;
        }
        int[] ancestors = new int[shape.nodes()];
        for (int node = 0; node < ancestors.length; node++) {
            ancestors[node] = node < shape.tips() ? node : ancestors[children[node][0]];
            for (int child : children[node]) {
                ancestors[node] = tree.commonAncestor(ancestors[node], ancestors[child]);
            }
            ageSums[node] += weight * ages[ancestors[node]];
            if (node >= shape.tips()) {
                Arrays.fill(kept[node], first, filled, ages[ancestors[node]]);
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
        return ageSums[node] / total;
    }

    private Sample ages(int node) {
        // Sorted in place, they cost nothing to sort again.
        Arrays.sort(kept[node]);
        return new Sample(kept[node]);
    }

    private double length(int node) {
        return isDated()
                ? meanAge(shape.parents()[node]) - meanAge(node)
                : lengthSums[node] / (probability(node) * total);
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
