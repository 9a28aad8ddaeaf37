package org.varve.checkpoints;

import org.osgi.service.component.annotations.Component;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.density.Range;
import org.varve.text.Numbers;

/** Pyron's densities: lognormal with the two bounds as its 95% interval, or exponential with the minimum as its mean. */
@Component
public final class PyronScorer implements CheckpointScorer {
    @Override
    public String name() {
        return "pyron";
    }

    @Override
    public String description() {
        return "Lognormal from two bounds, or exponential from a minimum (Pyron 2010).";
    }

    @Override
    public String density(Range bounds) {
        if (Double.isInfinite(bounds.max())) {
            return "exponential(mean=" + Numbers.exact(bounds.min()) + ")";
        }
        double min = Math.log(bounds.min());
        double max = Math.log(bounds.max());
        return "lognormal(meanlog=" + Numbers.exact((min + max) / 2) + ", sdlog=" + Numbers.exact((max - min) / 3.92)
                + ")";
    }
}
