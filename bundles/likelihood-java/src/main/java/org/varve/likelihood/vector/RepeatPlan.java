package org.varve.likelihood.vector;

import java.util.Arrays;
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

    /** Of a plan for some of another's patterns: by step, each class's number there. */
    final int[][] origins;

    private final int codes;

    private RepeatPlan(PrunedTree tree, int codes, int[][] pairs, int[][] origins) {
        this.tree = tree;
        this.codes = codes;
        this.pairs = pairs;
        this.origins = origins;
        passingRows = new int[tree.steps + 1];
        keptRows = new int[tree.steps + 1];
        int[] slots = tree.slots();
        int slotRows = StateLanes.inGroups(pairs[tree.root()].length);
        // The first rows hold the codes.
        keptRows[0] = codes;
        for (int step = 0; step < tree.steps; step++) {
            passingRows[step] = codes + slots[step] * slotRows;
            passingRows[tree.steps] = Math.max(passingRows[tree.steps], passingRows[step] + slotRows);
            keptRows[step + 1] = keptRows[step] + StateLanes.inGroups(pairs[step].length);
        }
    }

    static RepeatPlan of(Topology topology, SitePatterns patterns, int[] members) {
        PrunedTree tree =
                new PrunedTree(topology, PrunedTree.childrenFirst(topology), PrunedTree.observed(patterns, members));
        int[][] pairs = new int[tree.steps][];
        int[] slots = tree.slots();
        int[][] classOfPattern = new int[Arrays.stream(slots).max().orElseThrow() + 1][members.length];
        Classifier classifier = new Classifier(members.length);
        for (int step = 0; step < tree.steps; step++) {
            int[] own = classOfPattern[slots[step]];
            if (tree.isTip(step)) {
                Classifier.pairCodes(patterns, members, tree.nodes[step], own);
            } else {
                Classifier.pair(classOfPattern[slots[tree.left[step]]], classOfPattern[slots[tree.right[step]]], own);
            }
            pairs[step] = classifier.number(own);
        }
        return new RepeatPlan(tree, patterns.alphabet().codes(), pairs, new int[0][]);
    }

    /** The classes of all steps. */
    long classes() {
        return Arrays.stream(pairs).mapToLong(own -> own.length).sum();
    }

    /** The plan for some of the patterns: from the root down, each step keeps the classes that its parent's read. */
    RepeatPlan subset(int[] wanted) {
        int[][] from = new int[tree.steps][];
        int[][] kept = new int[tree.steps][];
        int[] numbers = new int[Math.max(codes, pairs[tree.root()].length)];
        int[] found = new int[wanted.length];
        from[tree.root()] = wanted;
        for (int step = tree.root(); step >= 0; step--) {
            kept[step] = select(pairs[step], from[step]);
            if (!tree.isTip(step)) {
                int left = tree.left[step];
                int right = tree.right[step];
                from[left] = renumber(kept[step], 16, pairs[left].length, numbers, found);
                from[right] = renumber(kept[step], 0, pairs[right].length, numbers, found);
            }
        }
        return new RepeatPlan(tree, codes, kept, from);
    }

    static int[] select(int[] values, int[] places) {
        int[] selected = new int[places.length];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = values[places[i]];
        }
        return selected;
    }

    /** Numbers one half of each pair afresh, as they are met, and returns their former numbers. */
    private static int[] renumber(int[] pairs, int shift, int classes, int[] numbers, int[] found) {
        Arrays.fill(numbers, 0, classes, -1);
        int count = 0;
        for (int c = 0; c < pairs.length; c++) {
            int former = (pairs[c] >>> shift) & 0xFFFF;
            int isNew = numbers[former] >>> 31;
            int number = numbers[former] + isNew * (count + 1);
            numbers[former] = number;
            found[number] = former;
            count += isNew;
            pairs[c] += (number - former) << shift;
        }
        return Arrays.copyOf(found, count);
    }
}
