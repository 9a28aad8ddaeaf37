package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Partition;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.Alphabet;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.SitePatterns;

/** Fitch's sets for a tree's nodes, 64 sites at a time. It only guides proposals. */
final class Parsimony {
    /** A pattern counts at most so often, which bounds the work for files of patterns with huge counts. */
    private static final int MOST_COPIES = 32;

    private final int states;
    private final int sites;
    private final long[][] below;
    private final long[] keys;
    private final SiteWords words;
    private final long[] edge;
    private final long[][] pairs;
    private final int[] path;

    /** They serve again until the tree or the subtree is another. */
    private @Nullable Insertions insertions;

    private int lastCut = -1;

    /** Of the tree whose sets these are. */
    private final int[] parents;

    Parsimony(List<Partition> partitions, int tips) {
        this(partitions, tips, () -> true);
    }

    /** {@code keeps} is asked once for each site that could count. */
    Parsimony(List<Partition> partitions, int tips, BooleanSupplier keeps) {
        states = partitions.stream().anyMatch(partition -> partition.patterns().alphabet() == Alphabet.PROTEIN)
                ? Alphabet.PROTEIN.states()
                : Alphabet.DNA.states();
        List<int[]> sites = new ArrayList<>();
        for (Partition partition : partitions) {
            SitePatterns patterns = partition.patterns();
            IntStream.range(0, patterns.count()).forEach(pattern -> {
                int[] sets = IntStream.range(0, tips)
                        .map(tip -> folded(patterns.stateSet(pattern, tip)))
                        .toArray();
                // If all taxa but one can share a state, the site costs the same on every tree.
                if (IntStream.range(0, states)
                        .noneMatch(state -> Arrays.stream(sets)
                                        .filter(set -> (set >> state & 1) == 0)
                                        .count()
                                <= 1)) {
                    Collections.nCopies(Math.min(MOST_COPIES, patterns.weight(pattern)), sets).stream()
                            .filter(any -> keeps.getAsBoolean())
                            .forEach(sites::add);
                }
            });
        }
        this.sites = sites.size();
        int size = (sites.size() + 63) / 64 * states;
        int nodes = 2 * tips - 1;
        below = new long[nodes][size];
        words = new SiteWords(states, size / states);
        pairs = new long[2][size];
        keys = new long[nodes];
        edge = new long[size];
        path = new int[nodes];
        parents = new int[nodes];

        for (int tip = 0; tip < tips; tip++) {
            keys[tip] = CladeKeys.of(tip);
            for (int site = 0; site < size / states * 64; site++) {
                int set = site < sites.size() ? sites.get(site)[tip] : -1;
                for (int state = 0; state < states; state++) {
                    below[tip][site / 64 * states + state] |= (long) (set >> state & 1) << (site % 64);
                }
            }
        }
    }

    /** The few characters with more states than there are planes share them, which is near enough for a guide. */
    private int folded(int set) {
        int folded = 0;
        for (int rest = set; rest != 0; rest >>>= states) {
            folded |= rest & ((1 << states) - 1);
        }
        return folded;
    }

    private void renew(MutableTree tree) {
        if (Arrays.equals(parents, tree.parent)) {
            return;
        }
        System.arraycopy(tree.parent, 0, parents, 0, parents.length);
        lastCut = -1;
        for (int node : tree.order) {
            long key =
                    tree.isTip(node) ? keys[node] : CladeKeys.scramble(keys[tree.left[node]] + keys[tree.right[node]]);
            if (key != keys[node]) {
                keys[node] = key;
                words.fitch(below[tree.left[node]], below[tree.right[node]], below[node]);
            }
        }
    }

    /** The share of the sites for which a subtree may have any state, as where its taxa lack a gene. */
    double openShare(MutableTree tree, int subtree) {
        renew(tree);
        int padding = edge.length / states * Long.SIZE - sites;
        return (words.open(below[subtree]) - padding) / Math.max(1.0, sites);
    }

    /** The changes that it adds when a subtree joins its uncle. */
    int ofNeighbours(MutableTree tree, int subtree) {
        renew(tree);
        int parent = tree.parent[subtree];
        long[] rest = lookingDownOn(tree, tree.parent[parent]);
        long[] sibling = below[tree.sibling(subtree)];
        long[] uncle = below[tree.sibling(parent)];
        return ofQuartet(below[subtree], uncle, sibling, rest) - ofQuartet(below[subtree], sibling, uncle, rest);
    }

    private long[] lookingDownOn(MutableTree tree, int bottom) {
        int depth = 0;
        for (int node = bottom; node != tree.root(); node = tree.parent[node]) {
            path[depth++] = node;
        }
        Arrays.fill(edge, -1L);
        while (depth > 0) {
            words.fitch(edge, below[tree.sibling(path[--depth])], edge);
        }
        return edge;
    }

    private int ofQuartet(long[] first, long[] second, long[] third, long[] fourth) {
        words.fitch(first, second, pairs[0]);
        words.fitch(third, fourth, pairs[1]);
        return words.changes(first, second) + words.changes(third, fourth) + words.changes(pairs[0], pairs[1]);
    }

    /** What a subtree costs elsewhere. They hold until the tree changes, or this is called again. */
    Insertions of(MutableTree tree, int subtree) {
        renew(tree);

        if (insertions == null) {
            insertions = new Insertions(tree, new SiteWords(states, edge.length / states), below);
        }
        if (subtree != lastCut || !insertions.isOf(tree)) {
            lastCut = subtree;
            insertions.cut(tree, subtree);
        }
        return insertions;
    }
}
