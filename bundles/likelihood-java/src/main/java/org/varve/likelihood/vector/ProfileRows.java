package org.varve.likelihood.vector;

/**
 * The rows of one tree at so many rates, where a row is one step at one rate. They come in batches whose rows do not wait for each
 * other. Neighbouring sites mostly have the same tree, and so the same rows.
 */
final class ProfileRows {
    static final int BATCH = 24;

    final PrunedTree tree;
    final int tipRows;

    /** By row of a fork, its children's rows. */
    final int[] lefts;

    final int[] rights;

    /** The first row of each batch, and then the root's. */
    final int[] batches;

    final int batchCount;

    /** The tree's order must be that of {@link PrunedTree#deepestFirst}. */
    ProfileRows(PrunedTree tree, int rates) {
        this.tree = tree;
        int tips = (tree.steps + 1) / 2;
        tipRows = tips * rates;
        lefts = new int[tree.steps * rates];
        rights = new int[lefts.length];
        for (int rate = 0; rate < rates; rate++) {
            for (int step = tips; step < tree.steps; step++) {
                lefts[step * rates + rate] = tree.left[step] * rates + rate;
                rights[step * rates + rate] = tree.right[step] * rates + rate;
            }
        }
        int end = tree.root() * rates;
        batches = new int[end + 1];
        int count = 0;
        for (int from = 0; from < end; from = batchEnd(from, end)) {
            batches[count++] = from;
        }
        batches[count] = end;
        batchCount = count;
    }

    /** A batch has only tips, or only forks whose children come before it. It is whole groups of rows if it can be. */
    private int batchEnd(int from, int end) {
        if (from < tipRows) {
            return Math.min(tipRows, from + BATCH);
        }
        int to = from + 1;
        while (to < Math.min(end, from + BATCH) && Math.max(lefts[to], rights[to]) < from) {
            to++;
        }
        return to - from > StateLanes.ROW_GROUP ? to - (to - from) % StateLanes.ROW_GROUP : to;
    }
}
