package org.varve.inference.prior;

import java.util.Arrays;
import org.varve.api.model.AgeDensity;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.IndexSet;

/**
 * A tree prior's coupling term. The density keeps its own copy of the ages, which the journal does not restore. So each node
 * that it is told of is logged, and the journal restores only the log's length: the entries beyond that were taken back.
 */
final class Coupling {
    /** In the log, for a change that may have touched any age, or replaced the density. */
    private static final int ALL = -1;

    private final ChainState state;
    private final double[] value = new double[1];
    private final int[] kept = new int[1];
    private int[] log = new int[64];
    private int logged;
    private int[] changed = new int[64];

    Coupling(ChainState state) {
        this.state = state;
    }

    double value() {
        return value[0];
    }

    void refresh(AgeDensity density) {
        value[0] = density.coupling(state.ages);
        kept[0] = 0;
        logged = 0;
    }

    /** Follows the last move, and returns by how much the term rose. */
    double update(AgeDensity density, boolean everyNode) {
        IndexSet moved = state.changes.nodes;
        if (logged + moved.size() >= log.length) {
            log = Arrays.copyOf(log, 2 * (logged + moved.size()));
            changed = new int[log.length];
        }
        boolean all = everyNode;
        int count = 0;
        while (logged > kept[0]) {
            all |= log[--logged] == ALL;
            changed[count++] = log[logged];
        }
        if (everyNode) {
            log[logged++] = ALL;
        }
        for (int i = 0; i < moved.size() && !everyNode; i++) {
            log[logged++] = moved.get(i);
            changed[count++] = moved.get(i);
        }
        state.journal.set(kept, 0, logged);
        return state.journal.replace(
                value, 0, all ? density.coupling(state.ages) : density.coupling(state.ages, changed, count));
    }
}
