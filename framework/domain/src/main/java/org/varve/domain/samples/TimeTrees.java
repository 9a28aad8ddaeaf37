package org.varve.domain.samples;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.IndexedTree;

/**
 * Gathers the signs that rooted trees have times for lengths. Either each tree has living tips, which are equally far from
 * its root, or some tips keep their distance in time from each other while the root's age changes.
 */
final class TimeTrees {
    /** Where half of the tips are level to this share of the height, it is no chance; files round their lengths. */
    static final double ROUNDING = 0.005;

    /** Where only two are, they must be level to the digits that samplers write. */
    private static final double PRECISION = 2e-5;

    /** A tip's age counts as fixed if it varies by less than this share of what the root's does. */
    private static final double STEADY = 1e-3;

    private static final int FEWEST_TREES = 4;

    private DoubleSummaryStatistics[] tipAges = {};

    /** Each tip's age less the next one's, for when the youngest tip's own date is sampled. */
    private DoubleSummaryStatistics[] gaps = {};

    private double lowestRoot = Double.POSITIVE_INFINITY;
    private double highestRoot;
    private @Nullable IndexedTree example;
    private int trees;
    private boolean allHaveLiving = true;

    /** Each node's age, from the youngest tip. NaN if a length is missing. */
    static double[] ages(IndexedTree tree) {
        double[] ages = new double[tree.nodes()];
        double height = 0;
        for (int node = tree.root() - 1; node >= 0; node--) {
            ages[node] = ages[tree.parents()[node]] + tree.lengths()[node];
            height = Math.max(height, ages[node]);
        }
        for (int node = 0; node < ages.length; node++) {
            ages[node] = height - ages[node];
        }
        return ages;
    }

    /** Whether half of the tips, and two, are level; or two are exactly so, and are no twins. */
    static boolean hasLivingTips(IndexedTree tree, double[] ages) {
        double height = ages[tree.root()];
        int level = 0;
        for (int tip = 0; tip < tree.tips(); tip++) {
            level += ages[tip] <= ROUNDING * height ? 1 : 0;
        }
        return height > 0
                && (level >= Math.max(2, tree.tips() / 2.0)
                        || areApart(
                                tree,
                                ages,
                                IntStream.range(0, tree.tips()).filter(tip -> ages[tip] <= PRECISION * height)));
    }

    /** Equal sequences are level in any tree, so the tips' common ancestor must be well above two of them. */
    private static boolean areApart(IndexedTree tree, double[] ages, IntStream some) {
        int[] tips = some.toArray();
        return tips.length > 1
                && Arrays.stream(tips)
                        .skip(1)
                        .anyMatch(tip -> ages[tree.commonAncestor(tips[0], tip)] - Math.max(ages[tips[0]], ages[tip])
                                > ROUNDING * ages[tree.root()]);
    }

    void add(IndexedTree tree) {
        double[] ages = ages(tree);
        // The last tree, since a chain may start from one with equal lengths.
        example = tree;
        if (trees++ == 0) {
            tipAges = empty(tree.tips());
            gaps = empty(tree.tips() - 1);
        }
        for (int tip = 0; tip < tree.tips(); tip++) {
            tipAges[tip].accept(ages[tip]);
            if (tip > 0) {
                gaps[tip - 1].accept(ages[tip - 1] - ages[tip]);
            }
        }
        lowestRoot = Math.min(lowestRoot, ages[tree.root()]);
        highestRoot = Math.max(highestRoot, ages[tree.root()]);
        allHaveLiving = allHaveLiving && hasLivingTips(tree, ages);
    }

    /** Whether every tree has all its lengths, and some height. */
    boolean haveLengths() {
        return lowestRoot > 0;
    }

    boolean areDated() {
        IndexedTree tree = example;
        if (allHaveLiving || tree == null || trees < FEWEST_TREES) {
            return allHaveLiving;
        }
        double[] ages = ages(tree);
        return areApart(tree, ages, IntStream.range(0, tipAges.length).filter(tip -> isSteady(tipAges[tip])))
                || IntStream.range(0, gaps.length)
                        .anyMatch(tip -> isSteady(gaps[tip]) && areApart(tree, ages, IntStream.of(tip, tip + 1)));
    }

    private boolean isSteady(DoubleSummaryStatistics values) {
        return values.getMax() - values.getMin() < STEADY * (highestRoot - lowestRoot);
    }

    /** The tips that are plainly older than the youngest in some tree. */
    long fossils() {
        return Arrays.stream(tipAges)
                .filter(age -> age.getMax() > ROUNDING * highestRoot)
                .count();
    }

    private static DoubleSummaryStatistics[] empty(int count) {
        return Stream.generate(DoubleSummaryStatistics::new).limit(count).toArray(DoubleSummaryStatistics[]::new);
    }
}
