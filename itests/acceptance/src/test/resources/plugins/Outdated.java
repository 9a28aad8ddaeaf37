package org.example.outdated;

import org.osgi.service.component.annotations.Component;
import org.varve.api.calibration.CheckpointScorer;
import org.varve.api.density.Range;
import org.varve.api.model.DatingModel;

/** A scorer of version 0.1.0 that also uses a type which has since been removed. */
@Component
public final class Outdated implements CheckpointScorer {
    public String name() {
        return "outdated";
    }

    public String description() {
        return "From outside.";
    }

    public String density(Range bounds) {
        return "exponential(mean=" + bounds.min() + ")";
    }

    static int tips(DatingModel model) {
        return model.topology().tips();
    }
}
