package org.varve.models.ages;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;

/** MCMCTree's multiplicative construction: the kernel on every node but the root, times the calibrations. */
@Component
public final class MultiplicativePrior implements TreePrior {
    @Override
    public String name() {
        return "multiplicative";
    }

    @Override
    public String description() {
        return "MCMCTree's birth-death kernel on every node but the root.";
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return SamplingKernel.PARAMETERS;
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
        return new Product(SamplingKernel.of(values), calibrated.length + uncalibrated.length);
    }

    private record Product(SamplingKernel kernel, int nodes) implements AgeDensity {
        @Override
        public double nodeTerm(double age) {
            return kernel.logDensity(age);
        }

        @Override
        public double rootTerm(double age) {
            return -nodes * kernel.logMass(0, age);
        }
    }
}
