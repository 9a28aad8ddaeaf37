package org.varve.inference.chain;

import java.util.Arrays;

/** The turns of a sweep: each step once, and then in further laps those with an effort above 1, so that they alternate. */
final class Laps {
    private Step[] present = {};
    private Step[] again = new Step[16];
    private int count;
    private int kept;
    private int next;
    private int lap;
    private double firstShare;
    private double share;

    /** The first lap has only a share of its weights, where trajectories do the rest. */
    void start(Step[] steps, double chosenFirstShare) {
        firstShare = chosenFirstShare;
        present = steps;
        count = steps.length;
        kept = 0;
        next = 0;
        lap = 0;
    }

    boolean hasNext() {
        return next < count || kept > 0;
    }

    Step next() {
        if (next == count) {
            present = again;
            count = kept;
            kept = 0;
            next = 0;
            lap++;
        }
        Step step = present[next++];
        double left = step.tuner().effort.now() - lap;
        share = (left < 1 ? left : 1) * (lap == 0 ? firstShare : 1);
        if (left > 1) {
            again = kept < again.length ? again : Arrays.copyOf(again, 2 * kept);
            again[kept++] = step;
        }
        return step;
    }

    boolean isFirst() {
        return lap == 0;
    }

    /** The share of its weight that the last step has in this turn. */
    double share() {
        return share;
    }
}
