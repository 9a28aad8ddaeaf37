package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.varve.api.model.Partition;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.Alphabet;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.SitePatterns;

/** Fitch's changes for each place where a subtree could go, 64 sites at a time. It only guides proposals. */
final class Parsimony {
    /** A pattern counts at most so often, which bounds the work for files of patterns with huge counts. */
    private static final int MOST_COPIES = 32;

    private final int states;
    private final int sites;
    private final long[][] below;
    private final long[][] above;
    private final long[][] pruned;
    private final long[] keys;
    private final long[][] belowOnceCut;
    private final long[] edge;
    private final int[] path;

    /** The last costs, which serve again until the tree or the subtree is another. */
    private final int[] lastCosts;

    private long lastKey;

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
        above = new long[nodes][size];
        pruned = new long[nodes][size];
        belowOnceCut = new long[nodes][];
        keys = new long[nodes];
        edge = new long[size];
        path = new int[nodes];
        lastCosts = new int[nodes];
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

    /** The intersection of two state sets where there is one, and their union elsewhere. */
    private void fitch(long[] first, long[] second, long[] out) {
        if (states == 4) {
            fitchNucleotides(first, second, out);
            return;
        }
        for (int word = 0; word < out.length; word += states) {
            long apart = apart(first, second, word);
            for (int k = word; k < word + states; k++) {
                out[k] = (first[k] & second[k]) | (apart & (first[k] | second[k]));
            }
        }
    }

    private static void fitchNucleotides(long[] first, long[] second, long[] out) {
        for (int k = 0; k + 3 < out.length; k += 4) {
            long a = first[k] & second[k];
            long c = first[k + 1] & second[k + 1];
            long g = first[k + 2] & second[k + 2];
            long t = first[k + 3] & second[k + 3];
            long apart = ~(a | c | g | t);
            out[k] = a | (apart & (first[k] | second[k]));
            out[k + 1] = c | (apart & (first[k + 1] | second[k + 1]));
            out[k + 2] = g | (apart & (first[k + 2] | second[k + 2]));
            out[k + 3] = t | (apart & (first[k + 3] | second[k + 3]));
        }
    }

    private int changes(long[] first, long[] second) {
        int changes = 0;
        for (int k = 0; k + 3 < first.length; k += states) {
            changes += Long.bitCount(
                    states > 4
                            ? apart(first, second, k)
                            : ~((first[k] & second[k])
                                    | (first[k + 1] & second[k + 1])
                                    | (first[k + 2] & second[k + 2])
                                    | (first[k + 3] & second[k + 3])));
        }
        return changes;
    }

    private long apart(long[] first, long[] second, int word) {
        long shared = 0;
        for (int k = word; k < word + states; k++) {
            shared |= first[k] & second[k];
        }
        return ~shared;
    }

    private void renew(MutableTree tree) {
        for (int node : tree.order) {
            long key =
                    tree.isTip(node) ? keys[node] : CladeKeys.scramble(keys[tree.left[node]] + keys[tree.right[node]]);
            if (key != keys[node]) {
                keys[node] = key;
                fitch(below[tree.left[node]], below[tree.right[node]], below[node]);
            }
        }
    }

    /** The share of the sites for which a subtree may have any state, as where its taxa lack a gene. */
    double openShare(MutableTree tree, int subtree) {
        renew(tree);
        long[] sets = below[subtree];
        int open = sites - sets.length / states * Long.SIZE;
        for (int word = 0; word < sets.length; word += states) {
            long all = -1;
            for (int k = word; k < word + states; k++) {
                all &= sets[k];
            }
            open += Long.bitCount(all);
        }
        return open / Math.max(1.0, sites);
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
            fitch(edge, below[tree.sibling(path[--depth])], edge);
        }
        return edge;
    }

    private int ofQuartet(long[] first, long[] second, long[] third, long[] fourth) {
        fitch(first, second, pruned[0]);
        fitch(third, fourth, pruned[1]);
        return changes(first, second) + changes(third, fourth) + changes(pruned[0], pruned[1]);
    }

    /**
     * Writes the changes that a subtree adds on the branch above each node of the tree without it. Its own nodes and its
     * parent get -1.
     */
    void costs(MutableTree tree, int subtree, int[] costs) {
        renew(tree);
        long key = CladeKeys.scramble(Arrays.hashCode(tree.parent) + keys[tree.root()]) + subtree;
        if (key != lastKey) {
            lastKey = key;
            computeCosts(tree, subtree, lastCosts);
        }
        System.arraycopy(lastCosts, 0, costs, 0, costs.length);
    }

    private void computeCosts(MutableTree tree, int subtree, int[] costs) {
        int cut = tree.parent[subtree];
        int sibling = tree.sibling(subtree);
        System.arraycopy(below, 0, belowOnceCut, 0, below.length);
        // The parent stands for the sibling, whose branch it now continues.
        belowOnceCut[cut] = below[sibling];
        for (int node = tree.parent[cut]; node >= 0; node = tree.parent[node]) {
            fitch(belowOnceCut[tree.left[node]], belowOnceCut[tree.right[node]], pruned[node]);
            belowOnceCut[node] = pruned[node];
        }
        Arrays.fill(above[tree.root()], -1L);
        for (int i = costs.length - 1; i >= 0; i--) {
            int node = tree.order[i];
            int parent = tree.parent[node];
            if (node == subtree || (parent >= 0 && costs[parent] < 0)) {
                costs[node] = -1;
                continue;
            }
            if (node == sibling) {
                System.arraycopy(above[cut], 0, above[node], 0, edge.length);
            } else if (parent >= 0) {
                fitch(above[parent], belowOnceCut[tree.sibling(node)], above[node]);
            }
            fitch(above[node], belowOnceCut[node], edge);
            costs[node] = changes(edge, below[subtree]);
        }
        costs[cut] = -1;
    }
}
