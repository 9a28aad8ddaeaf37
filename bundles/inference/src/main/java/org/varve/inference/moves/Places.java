package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;

/** The branches around one that have room for a subtree, each with the weight e^(-guidance × its parsimony cost). */
final class Places {
    private final int[] branches;
    private final double[] weights;
    private int count;
    private double total;

    Places(int nodes) {
        branches = new int[nodes];
        weights = new double[nodes];
    }

    /** Unless the subtree {@code mayStay}, the centre is no place. */
    void weigh(
            ChainState state,
            int subtree,
            Insertions insertions,
            int centre,
            int radius,
            double guidance,
            boolean mayStay) {
        int found = insertions.around(centre, radius, branches);
        int least = Integer.MAX_VALUE;
        count = 0;
        for (int i = mayStay ? 0 : 1; i < found; i++) {
            if (Regraft.hasRoom(state, subtree, branches[i])) {
                least = Math.min(least, insertions.cost(branches[i]));
                branches[count++] = branches[i];
            }
        }
        total = 0;
        for (int i = 0; i < count; i++) {
            double handicap = guidance * (insertions.cost(branches[i]) - least);
            weights[i] = handicap > 18 ? 1e-8 : Math.exp(-handicap);
            total += weights[i];
        }
    }

    /** A branch by its weight, or -1 if there is none. */
    int pick(RandomGenerator random) {
        double rest = total * random.nextDouble();
        int picked = -1;
        for (int i = 0; i < count && rest >= 0; i++) {
            picked = branches[i];
            rest -= weights[i];
        }
        return picked;
    }

    double probability(int branch) {
        for (int i = 0; i < count; i++) {
            if (branches[i] == branch) {
                return weights[i] / total;
            }
        }
        return 0;
    }
}
