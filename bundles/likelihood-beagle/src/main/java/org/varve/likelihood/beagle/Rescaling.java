package org.varve.likelihood.beagle;

import java.util.Arrays;

/** Makes a whole tree's steps, and chooses those that rescale. Few do: on a GPU each takes two launches, while the others share one. */
final class Rescaling {
    /** A tip, or rescaled partials, costs at most one change across a branch. Twice so many changes cannot underflow. */
    static final int TIPS_BETWEEN = 12;

    private final boolean wanted;
    private final int[] unscaledTips;
    private final boolean[] rescaled;

    Rescaling(Buffers buffers, boolean wanted) {
        this.wanted = wanted;
        unscaledTips = new int[buffers.all()];
        Arrays.fill(unscaledTips, 0, buffers.taxa(), 1);
        rescaled = new boolean[buffers.all()];
    }

    boolean isWanted() {
        return wanted;
    }

    /** Whether the step that wrote these partials rescaled them. */
    boolean rescaled(int partials) {
        return rescaled[partials];
    }

    /** Across a branch of no length there is no change, and so no bound on what a step loses. */
    Step step(int target, int first, int firstMatrix, int second, int secondMatrix) {
        int tips = unscaledTips[first] + unscaledTips[second];
        rescaled[target] =
                wanted && (tips >= TIPS_BETWEEN || firstMatrix == Work.IDENTITY || secondMatrix == Work.IDENTITY);
        unscaledTips[target] = rescaled[target] ? 1 : tips;
        return new Step(target, rescaled[target], first, firstMatrix, second, secondMatrix);
    }
}
