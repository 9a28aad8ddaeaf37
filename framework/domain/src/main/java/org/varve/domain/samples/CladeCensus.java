package org.varve.domain.samples;

import com.carrotsearch.hppc.LongDoubleHashMap;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Json;
import org.varve.text.NexusWriter;

/** How often each clade of a sample occurs. In an unrooted sample, a clade is the side of a split without the first taxon. */
public final class CladeCensus {
    /** Chains are compared on the clades that at least one of them has this often, as in MrBayes. */
    private static final double COMPARED = 0.1;

    private static final double LISTED = 0.025;

    /** A clade that is not rare, and the numbers of the trees that have it. */
    public record Clade(BitSet taxa, BitSet trees) {}

    public final TreeSample sample;

    /** The commonest first. */
    public final List<Clade> common;

    private final double total;
    private final boolean weighted;
    private final LongIntHashMap counts = new LongIntHashMap();

    /** Empty unless the trees are weighted. */
    private final LongDoubleHashMap weights = new LongDoubleHashMap();

    public CladeCensus(TreeSample sample) {
        this.sample = sample;
        total = sample.totalWeight();
        weighted = sample.isWeighted();
        sample.forEach((tree, number) -> {
            long[] keys = tree.cladeKeys();
            for (int node = tree.tips(); node < keys.length; node++) {
                counts.addTo(keys[node], 1);
                if (weighted) {
                    weights.addTo(keys[node], sample.weight(number));
                }
            }
        });
        double lightest = Arrays.stream(sample.byChain(sample::weight))
                .mapToDouble(chain -> Arrays.stream(chain).sum())
                .min()
                .orElseThrow();
        double least = Math.min(LISTED * total, COMPARED * lightest);
        // A small table of its own is far quicker to ask than the whole census.
        LongHashSet frequent = new LongHashSet();
        for (LongIntCursor entry : counts) {
            if ((weighted ? weights.get(entry.key) : entry.value) >= least) {
                frequent.add(entry.key);
            }
        }
        Map<Long, Clade> found = new LinkedHashMap<>();
        sample.forEach((tree, number) -> {
            long[] keys = tree.cladeKeys();
            BitSet[] clades = null;
            for (int node = tree.tips(); node < tree.root(); node++) {
                if (frequent.contains(keys[node])) {
                    Clade clade = found.get(keys[node]);
                    if (clade == null) {
                        clades = clades == null ? tree.clades() : clades;
                        clade = new Clade(clades[node], new BitSet());
                        found.put(keys[node], clade);
                    }
                    clade.trees.set(number);
                }
            }
        });
        common = found.values().stream()
                .sorted(Comparator.comparingDouble(clade -> -sample.weight(clade.trees)))
                .toList();
    }

    public int count(long key) {
        return counts.get(key);
    }

    /** The weight of the trees that have a clade. */
    double weight(long key) {
        return weighted ? weights.get(key) : counts.get(key);
    }

    public double probability(long key) {
        return Math.min(1, weight(key) / total);
    }

    /** The difference in a clade's frequency between two chains, averaged over the pairs of chains and the compared clades. */
    public double meanDifference() {
        return common.stream()
                .map(clade -> sample.shareByChain(clade.trees))
                .filter(each -> Arrays.stream(each).anyMatch(frequency -> frequency >= COMPARED))
                .flatMapToDouble(each -> IntStream.range(0, each.length)
                        .boxed()
                        .flatMapToDouble(i -> Arrays.stream(each, 0, i).map(other -> Math.abs(each[i] - other))))
                .average()
                .orElse(0);
    }

    /** The taxa by which a clade is shown: of a split, the smaller side. */
    public List<String> names(BitSet clade) {
        BitSet side = (BitSet) clade.clone();
        if (!sample.isRooted() && 2 * side.cardinality() > sample.taxa().size()) {
            side.flip(0, sample.taxa().size());
        }
        return sample.taxa().names(side);
    }

    /** Taxa in one cell of a table. */
    public static String cell(List<String> names) {
        return names.stream()
                .map(name -> name.contains(",") ? NexusWriter.quote(name) : name)
                .collect(Collectors.joining(","));
    }

    /** One row per common clade. */
    public List<Map<String, Object>> rows() {
        return common.stream()
                .map(clade -> {
                    MonteCarlo share = sample.share(clade.trees);
                    return Json.object(
                            "probability",
                            share.mean(),
                            "standard_error",
                            share.standardError(),
                            "taxa",
                            cell(names(clade.taxa)));
                })
                .toList();
    }
}
