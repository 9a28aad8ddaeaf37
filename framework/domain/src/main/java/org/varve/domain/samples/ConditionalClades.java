package org.varve.domain.samples;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.IndexedTree;

/**
 * The most probable tree when each clade divides as it did in the sample, whatever happens above it. A clade that was seen
 * once divides in one way, and so does all below it but for commoner clades, so only repeated clades get an entry.
 */
final class ConditionalClades {
    /** One way for a repeated clade to divide, down to the next repeated clades. */
    private static final class Division {
        final long[] below;
        final int tree;
        double weight;

        Division(long[] below, int tree) {
            this.below = below;
            this.tree = tree;
        }
    }

    private static final class Entry {
        final long key;
        final int size;

        /** In the order in which they were met, so that the first wins a tie. */
        final Map<Long, Division> divisions = new LinkedHashMap<>(2);

        double logProbability = Double.NEGATIVE_INFINITY;
        long chosen;

        Entry(long key, int size) {
            this.key = key;
            this.size = size;
        }
    }

    private final CladeCensus census;
    private final LongObjectHashMap<Entry> entries = new LongObjectHashMap<>();
    private long rootKey;

    ConditionalClades(CladeCensus census) {
        this.census = census;
        census.sample.forEach(this::add);
        Arrays.stream(entries.keys().toArray())
                .mapToObj(entries::get)
                .sorted(Comparator.comparingInt(entry -> entry.size))
                .forEach(this::choose);
    }

    private boolean hasEntry(IndexedTree tree, long[] keys, int node) {
        return node == tree.root() || census.count(keys[node]) > 1;
    }

    /** For each node, the nearest above it that has an entry. */
    private int[] owners(IndexedTree tree, long[] keys) {
        int[] owners = tree.parents().clone();
        for (int node = tree.root() - 1; node >= tree.tips(); node--) {
            owners[node] = hasEntry(tree, keys, owners[node]) ? owners[node] : owners[owners[node]];
        }
        return owners;
    }

    private void add(IndexedTree tree, int number) {
        long[] keys = tree.cladeKeys();
        int[] owners = owners(tree, keys);
        long[] divisionKeys = new long[keys.length];
        int[] sizes = new int[keys.length];
        for (int node = 0; node < tree.root(); node++) {
            sizes[node] += node < tree.tips() ? 1 : 0;
            sizes[tree.parents()[node]] += sizes[node];
            divisionKeys[tree.parents()[node]] += CladeKeys.scramble(keys[node]);
        }
        rootKey = keys[tree.root()];
        for (int node = tree.tips(); node < keys.length; node++) {
            int owner = node;
            if (hasEntry(tree, keys, node)) {
                Entry entry = entries.get(keys[node]);
                if (entry == null) {
                    entry = new Entry(keys[node], sizes[node]);
                    entries.put(keys[node], entry);
                }
                entry.divisions.computeIfAbsent(
                                        divisionKeys[node],
                                        key -> new Division(
                                                IntStream.range(tree.tips(), owner)
                                                        .filter(below ->
                                                                owners[below] == owner && hasEntry(tree, keys, below))
                                                        .mapToLong(below -> keys[below])
                                                        .toArray(),
                                                number))
                                .weight +=
                        census.sample.weight(number);
            }
        }
    }

    private void choose(Entry entry) {
        entry.divisions.forEach((name, division) -> {
            double logProbability = Math.log(division.weight / census.weight(entry.key))
                    + Arrays.stream(division.below)
                            .mapToDouble(below -> entries.get(below).logProbability)
                            .sum();
            if (logProbability > entry.logProbability) {
                entry.logProbability = logProbability;
                entry.chosen = name;
            }
        });
    }

    /** The best tree's clades below its root, each read from a tree that has its parent's division. */
    List<BitSet> best() {
        Map<Integer, Set<Long>> chosenIn = new HashMap<>();
        for (Deque<Long> waiting = new ArrayDeque<>(List.of(rootKey)); !waiting.isEmpty(); ) {
            long key = waiting.pop();
            Division division = requireNonNull(entries.get(key).divisions.get(entries.get(key).chosen));
            chosenIn.computeIfAbsent(division.tree, tree -> new HashSet<>()).add(key);
            Arrays.stream(division.below).forEach(waiting::push);
        }
        List<BitSet> clades = new ArrayList<>();
        census.sample.forEach((tree, number) -> {
            Set<Long> chosen = chosenIn.get(number);
            if (chosen != null) {
                long[] keys = tree.cladeKeys();
                int[] owners = owners(tree, keys);
                BitSet[] all = tree.clades();
                IntStream.range(tree.tips(), tree.root())
                        .filter(node -> chosen.contains(keys[owners[node]]))
                        .forEach(node -> clades.add(all[node]));
            }
        });
        return clades;
    }
}
