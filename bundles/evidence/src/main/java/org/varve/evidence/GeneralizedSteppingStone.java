package org.varve.evidence;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.trees.EvidenceEstimator;

/** Stepping stones from a reference that is close to the posterior, and so over a far shorter path (Fan et al. 2011). */
@Component
public final class GeneralizedSteppingStone implements EvidenceEstimator {
    @Override
    public String name() {
        return "generalized-stepping-stone";
    }

    @Override
    public String description() {
        return "Stepping stones from a density that is fitted to the posterior.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Fan et al. 2011", "Molecular Biology and Evolution 28: 523–532"));
    }

    @Override
    public double[] powers() {
        return Powers.beta(8, 1);
    }

    @Override
    public boolean usesReference() {
        return true;
    }

    @Override
    public Estimate estimate(double[] powers, double[][] draws) {
        return new SteppingStone().estimate(powers, draws);
    }
}
