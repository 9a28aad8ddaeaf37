package org.varve.likelihood.beagle;

import java.util.Arrays;

/** A list of BEAGLE's steps of pruning, which one call sends. */
final class Operations {
    private static final int SIZE = 7;

    private int[] entries = new int[16 * SIZE];
    private int count;

    /** target = (first matrix × first partials) ∘ (second matrix × second partials). A scaler has its partials' number. */
    Operations add(int target, boolean scaled, int first, int firstMatrix, int second, int secondMatrix) {
        if (entries.length == count * SIZE) {
            entries = Arrays.copyOf(entries, 2 * entries.length);
        }
        int[] operation = {
            target, scaled ? target : BeagleInstance.NONE, BeagleInstance.NONE, first, firstMatrix, second, secondMatrix
        };
        System.arraycopy(operation, 0, entries, SIZE * count++, SIZE);
        return this;
    }

    int count() {
        return count;
    }

    int[] entries() {
        return entries;
    }

    void clear() {
        count = 0;
    }
}
