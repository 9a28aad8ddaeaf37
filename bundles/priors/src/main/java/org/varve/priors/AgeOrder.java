package org.varve.priors;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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
        return isAtOrBelow(first.ancestor(), second.ancestor());
    }

    boolean isAtOrBelow(Ancestor first, Ancestor second) {
        if (model.trees().fixed()) {
            return owner(first) == owner(second)
                    || younger.computeIfAbsent(owner(second), bounds::allYounger)
                            .get(owner(first));
        }
        Set<Ancestor> above = new HashSet<>(Set.of(first));
        for (boolean grown = true; grown; ) {
            grown = above.addAll(model.chronology().relativeAges().stream()
                    .filter(pair -> above.stream()
                            .anyMatch(node -> isWithin(node, pair.younger().ancestor())))
                    .map(pair -> pair.older().ancestor())
                    .toList());
        }
        return above.stream().anyMatch(node -> isWithin(node, second));
    }

    private boolean isWithin(Ancestor low, Ancestor high) {
        return high.isAlwaysRoot(model.tips())
                || (low.taxa().stream().allMatch(high.taxa()::get)
                        && (!low.stem() || high.stem() || !low.taxa().equals(high.taxa())));
    }

    boolean isSameNode(Calibration first, Calibration second) {
        return isAtOrBelow(first, second) && isAtOrBelow(second, first);
    }

    private int owner(Ancestor ancestor) {
        return model.chronology().owners()[model.chronology().node(ancestor)];
    }
}
