package org.varve.priors;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.domain.AgeBounds;

/** Which calibrated nodes cannot be older than which, in every topology that a model permits. */
final class AgeOrder {
    private final Model model;
    private final AgeBounds bounds;
    private final Map<Integer, BitSet> younger = new HashMap<>();

    AgeOrder(Model model) {
        this.model = model;
        bounds = new AgeBounds(model.chronology());
    }

    boolean isAtOrBelow(Calibration first, Calibration second) {
        if (model.trees().fixed()) {
            return owner(first) == owner(second)
                    || younger.computeIfAbsent(owner(second), bounds::allYounger)
                            .get(owner(first));
        }
        Ancestor low = first.ancestor();
        Ancestor high = second.ancestor();
        return high.isAlwaysRoot(model.tips())
                || (low.taxa().stream().allMatch(high.taxa()::get)
                        && (!low.stem() || high.stem() || !low.taxa().equals(high.taxa())));
    }

    boolean isSameNode(Calibration first, Calibration second) {
        return isAtOrBelow(first, second) && isAtOrBelow(second, first);
    }

    private int owner(Calibration calibration) {
        return model.chronology().owners()[model.chronology().node(calibration)];
    }
}
