package org.varve.models.ages;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;

/** The calibrations alone, as MCMCTree has it when nodes are tied. */
@Component
public final class FlatPrior implements TreePrior {

    @Override
    public String name() {
        return "flat";
    }

    @Override
    public String description() {
        return "The calibrations alone, on ages that are in order.";
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of();
    }

    @Override
    public Optional<TreePrior> through(Design design) {
        return Optional.<TreePrior>of(this).filter(any -> design.epochs().isEmpty());
    }

    @Override
    public boolean needsRootMaximum() {
        return true;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return AgeDensity.flat(false);
    }
}
