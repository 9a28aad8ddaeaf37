package org.varve.domain.samples;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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
        int count;

        Division(long[] below, int tree) {
            this.below = below;
            this.tree = tree;
        }
    }

    private static final class Entry {
        final int size;
        final Long2ObjectOpenHashMap<Division> divisions = new Long2ObjectOpenHashMap<>(2);
        double logProbability = Double.NEGATIVE_INFINITY;
        long chosen;

        Entry(int size) {
            this.size = size;
        }
    }

    private final CladeCensus census;
    private final Long2ObjectOpenHashMap<Entry> entries = new Long2ObjectOpenHashMap<>();
    private long rootKey;

    ConditionalClades(CladeCensus census) {
        this.census = census;
        census.sample.forEach(this::add);
        entries.long2ObjectEntrySet().stream()
                .sorted(Comparator.comparingInt(entry -> entry.getValue().size))
                .forEach(entry -> choose(entry.getLongKey(), entry.getValue()));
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
                entries.computeIfAbsent(keys[node], key -> new Entry(sizes[owner]))
                        .divisions
                        .computeIfAbsent(
                                divisionKeys[node],
                                key -> new Division(
                                        IntStream.range(tree.tips(), owner)
                                                .filter(below -> owners[below] == owner && hasEntry(tree, keys, below))
                                                .mapToLong(below -> keys[below])
                                                .toArray(),
                                        number))
                        .count++;
            }
        }
    }

    private void choose(long key, Entry entry) {
        entry.divisions.forEach((name, division) -> {
            double logProbability = Math.log((double) division.count / census.count(key))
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
            Division division = entries.get(key).divisions.get(entries.get(key).chosen);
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
