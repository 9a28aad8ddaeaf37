package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Topology;

/**
 * What lognormal clocks take from the ages. With the variance v, let ξ be a branch's log rate over the mean, plus v times its drift. The
 * density is then in proportion to exp(-Σ w (ξ - ξ′)² / 2v) over links between branches, where the root stands for the mean rate.
 */
final class RateLinks {
    /** By link, its two ends. */
    final List<int[]> ends;

    final double[] weights;

    /** By branch. */
    final double[] logDurations;

    final double[] drifts;

    /** The clocks add their derivatives by those three here. */
    final double[] weightSlopes;

    final double[] logDurationSlopes;
    final double[] driftSlopes;

    private final Topology tree;
    private final boolean brownian;
    private final double[] durations;

    RateLinks(Topology tree, boolean brownian) {
        this.tree = tree;
        this.brownian = brownian;
        ends = brownian
                ? IntStream.range(tree.tips(), tree.nodes())
                        .boxed()
                        .flatMap(node -> Stream.of(
                                new int[] {tree.left(node), tree.right(node)},
                                new int[] {tree.right(node), node},
                                new int[] {tree.left(node), node}))
                        .toList()
                : IntStream.range(0, tree.root())
                        .mapToObj(branch -> new int[] {branch, tree.root()})
                        .toList();
        weights = new double[ends.size()];
        weightSlopes = new double[ends.size()];
        durations = new double[tree.nodes()];
        logDurations = new double[tree.root()];
        logDurationSlopes = new double[tree.root()];
        drifts = new double[tree.root()];
        driftSlopes = new double[tree.root()];
        Arrays.fill(weights, 1);
        Arrays.fill(drifts, 0.5);
    }

    /** Takes the ages, and sets the derivatives to 0. */
    void measure(double[] ages) {
        for (int branch = 0; branch < logDurations.length; branch++) {
            durations[branch] = ages[tree.parent(branch)] - ages[branch];
            logDurations[branch] = Math.log(durations[branch]);
            if (brownian) {
                drifts[branch] = (ages[tree.root()] - ages[branch] - durations[branch] / 2) / 2;
            }
        }
        // With the rate at a node integrated out, the star of its three half branches is a triangle.
        for (int node = tree.tips(), link = 0; brownian && node < tree.nodes(); node++, link += 3) {
            double factor = 2 / pairProducts(node);
            weights[link] = factor * durations[node];
            weights[link + 1] = factor * durations[tree.left(node)];
            weights[link + 2] = factor * durations[tree.right(node)];
        }
        Arrays.fill(weightSlopes, 0);
        Arrays.fill(logDurationSlopes, 0);
        Arrays.fill(driftSlopes, 0);
    }

    /** The density of a Brownian fork has the factor of this to the power -1/2. */
    private double pairProducts(int node) {
        double left = durations[tree.left(node)];
        double right = durations[tree.right(node)];
        return durations[node] * (left + right) + left * right;
    }

    /** Adds the derivatives by the ages, with those of so many clocks' constant factors. */
    void pullBack(int clocks, double[] ageSlopes) {
        for (int branch = 0; branch < logDurations.length; branch++) {
            stretch(branch, logDurationSlopes[branch] / durations[branch], ageSlopes);
            if (brownian) {
                ageSlopes[tree.root()] += driftSlopes[branch] / 2;
                ageSlopes[tree.parent(branch)] -= driftSlopes[branch] / 4;
                ageSlopes[branch] -= driftSlopes[branch] / 4;
            }
        }
        for (int node = tree.tips(), link = 0; brownian && node < tree.nodes(); node++, link += 3) {
            int left = tree.left(node);
            int right = tree.right(node);
            double inverse = 1 / pairProducts(node);
            double fall = clocks / 2.0
                    + weightSlopes[link] * weights[link]
                    + weightSlopes[link + 1] * weights[link + 1]
                    + weightSlopes[link + 2] * weights[link + 2];
            if (node != tree.root()) {
                stretch(
                        node,
                        inverse * (2 * weightSlopes[link] - fall * (durations[left] + durations[right])),
                        ageSlopes);
            }
            stretch(
                    left,
                    inverse * (2 * weightSlopes[link + 1] - fall * (durations[node] + durations[right])),
                    ageSlopes);
            stretch(
                    right,
                    inverse * (2 * weightSlopes[link + 2] - fall * (durations[node] + durations[left])),
                    ageSlopes);
        }
    }

    private void stretch(int branch, double durationSlope, double[] ageSlopes) {
        ageSlopes[tree.parent(branch)] += durationSlope;
        ageSlopes[branch] -= durationSlope;
    }
}
