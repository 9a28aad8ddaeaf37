package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The map from independent standard normal scores to the variables of the density exp(-vᵀ A v / 2), where A is sparse and the last variable is
 * always 1. The variables are eliminated in their order, so on a tree the work is linear. {@link #pullBack} retraces those steps for the derivatives.
 */
final class Whitening {
    /** The lower triangle of A by columns, each from its diagonal to the last row. {@link #factor} overwrites it. */
    final double[] entries;

    /** The derivatives by those entries, each of which stands for its mirror image too. */
    final double[] entrySlopes;

    private final int last;
    private final int[] diagonals;
    private final int[] rows;

    /** For each column in turn, the entries that its elimination changes. */
    private final int[] targets;

    /** By variable, its variance and its SD given the later ones. */
    private final double[] variances;

    private final double[] spreads;

    /** Two variables have an entry if they are in one clique. */
    Whitening(int variables, List<int[]> cliques) {
        last = variables - 1;
        List<NavigableSet<Integer>> columns = IntStream.range(0, variables)
                .<NavigableSet<Integer>>mapToObj(column -> new TreeSet<>(List.of(column, last)))
                .toList();
        for (int[] clique : cliques) {
            int first = Arrays.stream(clique).min().orElseThrow();
            Arrays.stream(clique).forEach(columns.get(first)::add);
        }
        diagonals = new int[variables + 1];
        for (int column = 0; column < variables; column++) {
            NavigableSet<Integer> below = columns.get(column).tailSet(column, false);
            if (!below.isEmpty()) {
                columns.get(below.first()).addAll(below);
            }
            diagonals[column + 1] = diagonals[column] + 1 + below.size();
        }
        rows = columns.stream()
                .flatMap(NavigableSet::stream)
                .mapToInt(Integer::intValue)
                .toArray();
        IntStream.Builder changed = IntStream.builder();
        for (int column = 0; column < last; column++) {
            for (int q = diagonals[column] + 1; q < diagonals[column + 1] - 1; q++) {
                for (int p = q; p < diagonals[column + 1]; p++) {
                    changed.add(place(rows[p], rows[q]));
                }
            }
        }
        targets = changed.build().toArray();
        entries = new double[rows.length];
        entrySlopes = new double[rows.length];
        variances = new double[last];
        spreads = new double[last];
    }

    /** Where the entry of two variables is, in either order. */
    int place(int one, int other) {
        int column = Math.min(one, other);
        return Arrays.binarySearch(rows, diagonals[column], diagonals[column + 1], Math.max(one, other));
    }

    /** The multiplications of one elimination. */
    int work() {
        return targets.length + entries.length;
    }

    void factor() {
        int target = 0;
        for (int column = 0; column < last; column++) {
            int end = diagonals[column + 1];
            double variance = 1 / entries[diagonals[column]];
            variances[column] = variance;
            spreads[column] = Math.sqrt(variance);
            for (int q = diagonals[column] + 1; q < end - 1; q++) {
                double share = entries[q] * variance;
                for (int p = q; p < end; p++) {
                    entries[targets[target++]] -= share * entries[p];
                }
            }
        }
    }

    /** A variable's mean, given the later ones. */
    private double mean(int column, double[] values) {
        double pull = 0;
        for (int p = diagonals[column] + 1; p < diagonals[column + 1]; p++) {
            pull -= entries[p] * values[rows[p]];
        }
        return pull * variances[column];
    }

    /** The scores begin {@code at} some place of their array. */
    void realise(double[] scores, int at, double[] values) {
        values[last] = 1;
        for (int column = last - 1; column >= 0; column--) {
            values[column] = mean(column, values) + spreads[column] * scores[at + column];
        }
    }

    /** The inverse of {@link #realise}. */
    void standardise(double[] values, double[] scores, int at) {
        values[last] = 1;
        for (int column = 0; column < last; column++) {
            scores[at + column] = (values[column] - mean(column, values)) / spreads[column];
        }
    }

    /** That of {@link #realise}. */
    double logJacobian() {
        double sum = 0;
        for (double spread : spreads) {
            sum += Math.log(spread);
        }
        return sum;
    }

    /**
     * From a function's derivatives by the values, which this uses up, to those of the function plus the log Jacobian by the scores and by the entries.
     */
    void pullBack(double[] scores, int at, double[] values, double[] valueSlopes, double[] scoreSlopes) {
        for (int column = 0; column < last; column++) {
            double slope = valueSlopes[column];
            double pull = slope * variances[column];
            scoreSlopes[at + column] = slope * spreads[column];
            entrySlopes[diagonals[column]] =
                    -pull * (values[column] - spreads[column] * scores[at + column] / 2) - variances[column] / 2;
            for (int p = diagonals[column] + 1; p < diagonals[column + 1]; p++) {
                valueSlopes[rows[p]] -= pull * entries[p];
                entrySlopes[p] = -pull * values[rows[p]];
            }
        }
        int target = targets.length;
        for (int column = last - 1; column >= 0; column--) {
            int end = diagonals[column + 1];
            double variance = variances[column];
            for (int q = end - 2; q > diagonals[column]; q--) {
                double share = entries[q] * variance;
                double shareSlope = 0;
                for (int p = end - 1; p >= q; p--) {
                    double slope = entrySlopes[targets[--target]];
                    shareSlope -= slope * entries[p];
                    entrySlopes[p] -= slope * share;
                }
                entrySlopes[q] += shareSlope * variance;
                entrySlopes[diagonals[column]] -= shareSlope * share * variance;
            }
        }
    }
}
