package org.varve.models.ages;

import java.util.Arrays;

/** The ages of some nodes in rising order, kept in step as the nodes move. */
final class SortedAges {
    final double[] sorted;
    private final int[] nodes;
    /** By node, the age under which it is filed; NaN for other nodes. */
    private final double[] filed;

    SortedAges(int[] nodes) {
        this.nodes = nodes;
        sorted = new double[nodes.length];
        filed = new double[Arrays.stream(nodes).max().orElse(0) + 1];
        Arrays.fill(filed, Double.NaN);
    }

    void refile(double[] ages) {
        for (int i = 0; i < nodes.length; i++) {
            sorted[i] = ages[nodes[i]];
            filed[nodes[i]] = sorted[i];
        }
        Arrays.sort(sorted);
    }

    /** Files a node under a new age, and returns its old one; NaN if it is none of these nodes, or has not moved. */
    double move(int node, double age) {
        double old = node < filed.length ? filed[node] : Double.NaN;
        if (Double.isNaN(old) || old == age) {
            return Double.NaN;
        }
        int from = below(old);
        int to = below(age) - (age > old ? 1 : 0);
        if (to > from) {
            System.arraycopy(sorted, from + 1, sorted, from, to - from);
        } else {
            System.arraycopy(sorted, to, sorted, to + 1, from - to);
        }
        sorted[to] = age;
        filed[node] = age;
        return old;
    }

    /** The same as {@link #below(double)}, and quicker where a guess is right. */
    int below(double age, int guess) {
        return (guess == 0 || sorted[guess - 1] < age) && (guess == sorted.length || age <= sorted[guess])
                ? guess
                : below(age);
    }

    /** How many are younger than an age. */
    int below(double age) {
        if (sorted.length == 0) {
            return 0;
        }
        int low = 0;
        for (int size = sorted.length; size > 1; size -= size / 2) {
            low += size / 2 & whereYounger(low + size / 2 - 1, age);
        }
        return low - whereYounger(low, age);
    }

    /** -1 or 0, from the sign of a difference, since no processor could predict a jump. */
    private int whereYounger(int place, double age) {
        return (int) (Double.doubleToRawLongBits(sorted[place] - age) >> 63);
    }
}
