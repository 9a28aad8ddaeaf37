package org.varve.inference.likelihood;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A symmetric matrix: entries in a fixed pattern, plus u vᵀ + v uᵀ. A slope that follows it has two more places, which
 * hold u·d and v·d for the distance d from the centre.
 */
public final class Precision {
    final double[] u;
    final double[] v;
    private final int[][] columns;
    private final double[][] entries;

    /** How many of a row's columns are 0, 1, 2 and so on, and need no look-up. */
    private final int[] leading;

    /** All zeros. Each row's columns rise, and include its own. */
    Precision(int[][] columns) {
        this.columns = columns;
        entries = Arrays.stream(columns).map(row -> new double[row.length]).toArray(double[][]::new);
        leading = Arrays.stream(columns)
                .mapToInt(row -> (int) IntStream.range(0, row.length)
                        .takeWhile(k -> row[k] == k)
                        .count())
                .toArray();
        u = new double[columns.length];
        v = new double[columns.length];
    }

    static Precision dense(int size) {
        return new Precision(
                Collections.nCopies(size, IntStream.range(0, size).toArray()).toArray(int[][]::new));
    }

    int[] columns(int row) {
        return columns[row];
    }

    private int place(int row, int column) {
        return column < leading[row]
                ? column
                : Arrays.binarySearch(columns[row], leading[row], columns[row].length, column);
    }

    /** An entry of the pattern. */
    double get(int row, int column) {
        return entries[row][place(row, column)];
    }

    /** The same, or 0 outside the pattern. */
    double getOrZero(int row, int column) {
        return place(row, column) < 0 ? 0 : get(row, column);
    }

    /** Adds to an entry of the pattern and to its mirror image, which on the diagonal is itself. */
    void addTwice(int row, int column, double amount) {
        entries[row][place(row, column)] += amount;
        entries[column][place(column, row)] += amount;
    }

    void setDiagonal(int row, double value) {
        entries[row][place(row, row)] = value;
    }

    /** Updates a slope for a move along one axis. */
    void moveAlong(int axis, double distance, double[] slope) {
        double[] row = entries[axis];
        int[] at = columns[axis];
        int direct = leading[axis];
        for (int k = 0; k < direct; k++) {
            slope[k] -= distance * row[k];
        }
        for (int k = direct; k < row.length; k++) {
            slope[at[k]] -= distance * row[k];
        }
        slope[u.length] += distance * u[axis];
        slope[u.length + 1] += distance * v[axis];
    }

    /** The rise of the quadratic from where it has this slope. The distances are by axis, and 0 off the first {@code count} of {@code axes}, which rise. */
    double rise(int[] axes, int count, double[] distances, double[] slope) {
        double rise = 0;
        double alongU = 0;
        double alongV = 0;
        for (int i = 0; i < count; i++) {
            int axis = axes[i];
            double[] row = entries[axis];
            int[] at = columns[axis];
            int k = leading[axis];
            double pull = 0;
            for (int j = 0; j < i && axes[j] < k; j++) {
                pull += row[axes[j]] * distances[axes[j]];
            }
            for (k = Math.min(k, axis); at[k] < axis; k++) {
                pull += row[k] * distances[at[k]];
            }
            rise += distances[axis] * (slope[axis] - pull - row[k] * distances[axis] / 2);
            alongU += distances[axis] * u[axis];
            alongV += distances[axis] * v[axis];
        }
        return rise - alongU * (slope[u.length + 1] + alongV) - alongV * slope[u.length];
    }

    /** The product with a vector. */
    double[] times(double[] vector) {
        int size = u.length;
        double[] slope = new double[size + 2];
        for (int axis = 0; axis < vector.length; axis++) {
            moveAlong(axis, vector[axis], slope);
        }
        return IntStream.range(0, vector.length)
                .mapToDouble(i -> u[i] * slope[size + 1] + v[i] * slope[size] - slope[i])
                .toArray();
    }

    /** Roughly the nanoseconds that a step on these axes spends here, by a fixed rule. */
    public double cost(int[] axes) {
        return 0.5
                        * Arrays.stream(axes)
                                .map(axis -> Math.min(axes.length, leading[axis]))
                                .sum()
                + costOfMoves(axes);
    }

    /** That of {@link #moveAlong} alone. */
    double costOfMoves(int[] axes) {
        return Arrays.stream(axes)
                .mapToDouble(axis -> 0.06 * leading[axis] + 0.4 * (columns[axis].length - leading[axis]))
                .sum();
    }

    private List<double[]> arrays() {
        return Stream.concat(Arrays.stream(entries), Stream.of(u, v)).toList();
    }

    double[] save() {
        return arrays().stream().flatMapToDouble(Arrays::stream).toArray();
    }

    void load(double[] saved) {
        DoubleBuffer rest = DoubleBuffer.wrap(saved);
        arrays().forEach(rest::get);
    }
}
