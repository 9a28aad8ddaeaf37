package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.BitSet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * How to prune some patterns, on the tree of the taxa that have data in them. A step computes each distinct pattern of its
 * subtree once (site repeats, Kobert et al. 2017). Such a class is a pair of its children's classes or, at a tip, of a code
 * and 0. The root's classes are the patterns, in order.
 */
final class RepeatPlan {
    /** Classes are numbered in 16 bits. */
    static final int MOST_PATTERNS = 1 << 14;

    final PrunedTree tree;
    final int[][] pairs;

    /** Each step's first row, where rows are used again as soon as the parent has read them, and then the rows in all. */
    final int[] passingRows;

    /** The same where all are kept. */
    final int[] keptRows;

    /** The classes of all steps. */
    final long classes;

    RepeatPlan(Topology topology, SitePatterns patterns, int[] members) {
        tree = new PrunedTree(topology, PrunedTree.childrenFirst(topology), PrunedTree.observed(patterns, members));
        pairs = new int[tree.steps][];
        passingRows = new int[tree.steps + 1];
        keptRows = new int[tree.steps + 1];
        int[] slots = assignSlots();
        int[][] classOfPattern = new int[Arrays.stream(slots).max().orElseThrow() + 1][members.length];
        Classifier classifier = new Classifier(members.length);
        // The first rows hold the codes.
        int first = patterns.alphabet().codes();
        int slotRows = StateLanes.inGroups(members.length);
        passingRows[tree.steps] = first + classOfPattern.length * slotRows;
        keptRows[0] = first;
        for (int step = 0; step < tree.steps; step++) {
            int[] own = classOfPattern[slots[step]];
            if (tree.isTip(step)) {
                Classifier.pairCodes(patterns, members, tree.nodes[step], own);
            } else {
                Classifier.pair(classOfPattern[slots[tree.left[step]]], classOfPattern[slots[tree.right[step]]], own);
            }
            pairs[step] = classifier.number(own);
            passingRows[step] = first + slots[step] * slotRows;
            keptRows[step + 1] = keptRows[step] + StateLanes.inGroups(pairs[step].length);
        }
        classes = Arrays.stream(pairs).mapToLong(own -> own.length).sum();
    }

    private int[] assignSlots() {
        BitSet busy = new BitSet();
        int[] slots = new int[tree.steps];
        for (int step = 0; step < slots.length; step++) {
            slots[step] = busy.nextClearBit(0);
            busy.set(slots[step]);
            if (!tree.isTip(step)) {
                busy.clear(slots[tree.left[step]]);
                busy.clear(slots[tree.right[step]]);
            }
        }
        return slots;
    }
}
