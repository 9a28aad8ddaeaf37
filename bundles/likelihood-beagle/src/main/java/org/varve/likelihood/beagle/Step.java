package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** target = (first matrix × first partials) ∘ (second matrix × second partials). A scaler has its partials' number. */
record Step(int target, boolean scaled, int first, int firstMatrix, int second, int secondMatrix) {
    /** A step of one of an instance's partitions. */
    record Placed(int partition, Step step) {}

    /**
     * Several partitions' steps in the order that a GPU does best. One launch takes a run of steps that are independent and have
     * as many compact tips, but only in a list where none rescales. So steps go by their level, and each list is of one sort.
     * No step may write what an earlier one has read or written.
     */
    static List<List<Placed>> inLaunches(List<List<Placed>> byPartition, int buffers, IntPredicate isCompact) {
        List<Placed> all = byPartition.stream().flatMap(List::stream).toList();
        long[] keys = new long[all.size()];
        int[] levels = new int[buffers];
        int index = 0;
        for (List<Placed> own : byPartition) {
            for (Placed placed : own) {
                Step step = placed.step;
                levels[step.target] = 1 + Math.max(levels[step.first], levels[step.second]);
                int sort = (step.scaled ? 4 : 0)
                        + (isCompact.test(step.first) ? 1 : 0)
                        + (isCompact.test(step.second) ? 1 : 0);
                keys[index] = ((8L * levels[step.target] + sort) << Integer.SIZE) + index;
                index++;
            }
            own.forEach(placed -> levels[placed.step.target] = 0);
        }
        Arrays.sort(keys);
        List<List<Placed>> lists = new ArrayList<>();
        List<Placed> list = List.of();
        for (long key : keys) {
            Placed next = all.get((int) key);
            if (list.isEmpty() || list.get(0).step.scaled != next.step.scaled) {
                list = new ArrayList<>();
                lists.add(list);
            }
            list.add(next);
        }
        return lists;
    }
}
