package org.varve.dating;

import org.varve.dating.summary.Verdict;
import org.varve.runs.RunOptions;

/**
 * A stretch of a run, after which the next is decided from the draws alone, never from a timing.
 *
 * @param round counts the stages of warm-up, and is -1 once sampling has begun
 * @param thinning the iterations per draw
 * @param first each chain's first row that counts
 * @param end how many rows each chain has when the stage ends
 * @param wantsSpareDraws whether a run that meets the rule may go on with draws that are optional
 */
record Stage(int round, int thinning, int first, int end, boolean wantsSpareDraws) {
    private static final int WARM_UP_DRAWS = 100;
    private static final int MOST_THINNING = 1 << 20;

    /** Warm-up ends with a stage in which every quantity has this ESS per chain. A higher target can afford better tuning. */
    private static final double WARM_ESS = 7;

    private static final double MOST_WARM_ESS = 20;

    /** From its third stage on the steps are tuned, and this share of that ESS shows that the start is forgotten. */
    private static final double ONCE_TUNED = 0.6;

    /** The least of many ESS's from few draws is far too low. So thinning takes half of it, and growth this power of the shortfall. */
    private static final double CAUTION = 0.7;

    static final Stage FIRST = new Stage(0, 1, 0, WARM_UP_DRAWS / 2, true);

    boolean isWarmUp() {
        return round >= 0;
    }

    int length() {
        return end - first;
    }

    /** The first row that this stage, or any later one, may read. */
    int firstNeeded() {
        return isWarmUp() ? 0 : first;
    }

    /** This sampling stage at twice the thinning, after one that had finished: it begins with half of that one's rows. */
    Stage thinnedAfter(Stage finished) {
        return new Stage(round, 2 * thinning, finished.end, finished.end + (length() + 1) / 2, true);
    }

    Stage withLength(int draws) {
        return new Stage(round, thinning, first, first + draws, true);
    }

    /** The next stage, for a run that has not converged. */
    Stage next(Verdict verdict, int chains, int targetEss, double drawsPerEss) {
        if (!isWarmUp()) {
            // R-hat falls only as the draws grow, and says little of how far.
            // An ESS that is far below the plan is often one excursion's doing, and soon recovers.
            double planned = drawsPerEss * targetEss / chains / length();
            double growth = Math.min(
                    Math.max(1.5, Math.min(2, planned)),
                    Math.max(1.03 * Math.pow(verdict.shortfall(targetEss), CAUTION), verdict.agrees() ? 1.05 : 1.15));
            return withLength((int) Math.ceil(length() * growth));
        }
        // The first stage holds the walk from the start, so it never counts. Each later one is as long as all before
        // it.
        double enough =
                Math.min(MOST_WARM_ESS, WARM_ESS * Math.sqrt(Math.max(1.0, (double) targetEss / RunOptions.USUAL_ESS)));
        if (round == 0 || verdict.ess() < (round > 1 ? ONCE_TUNED : 1) * enough * chains) {
            boolean longer = end < 2 * WARM_UP_DRAWS;
            return new Stage(
                    round + 1,
                    longer ? 1 : Math.min(MOST_THINNING, 2 * thinning),
                    end,
                    end + Math.min(end, WARM_UP_DRAWS),
                    true);
        }
        int spacing = Math.max(1, (int) (thinning * (length() * chains / verdict.ess()) / (2 * drawsPerEss)));
        int draws = Math.max(WARM_UP_DRAWS, Math.min(10 * WARM_UP_DRAWS, (targetEss + chains - 1) / chains));
        return new Stage(-1, spacing, end, end + draws, true);
    }

    double[] save() {
        return new double[] {round, thinning, first, end, wantsSpareDraws ? 1 : 0};
    }

    /** A stage of format 1 had its spare draws in its length. */
    static Stage load(double[] saved) {
        return new Stage(
                (int) saved[0], (int) saved[1], (int) saved[2], (int) saved[3], saved.length > 4 && saved[4] > 0);
    }
}
