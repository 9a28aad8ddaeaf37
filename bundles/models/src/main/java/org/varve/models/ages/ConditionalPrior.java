package org.varve.models.ages;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;

/** MCMCTree's conditional construction: the uncalibrated ages follow the kernel, given the calibrated ones. */
@Component
public final class ConditionalPrior implements TreePrior {
    @Override
    public String name() {
        return "conditional";
    }

    @Override
    public String description() {
        return "MCMCTree's birth-death kernel on the uncalibrated nodes, given the calibrated ones.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Yang and Rannala 2006", "Molecular Biology and Evolution 23: 212–226"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return SamplingKernel.PARAMETERS;
    }

    @Override
    public boolean needsRootMaximum() {
        return true;
    }

    @Override
    public boolean conditionsOnCalibrations() {
        return true;
    }

    @Override
    public Optional<Kernel> kernel() {
        return Optional.of(
                (values, from, to, share) -> SamplingKernel.of(values).between(from, to, share));
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        if (calibrated.length == 0) {
            return new MultiplicativePrior().density(values, root, calibrated, uncalibrated);
        }
        return uncalibrated.length == 0
                ? AgeDensity.flat(false)
                : new ConditionalDensity(SamplingKernel.of(values), root, calibrated, uncalibrated);
    }
}
