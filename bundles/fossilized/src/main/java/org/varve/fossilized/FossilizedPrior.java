package org.varve.fossilized;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;

/** The fossilized birth-death process with sampled ancestors. An analysis's design gives it its parameters. */
@Component
public final class FossilizedPrior implements TreePrior {
    static final String NAME = "fossilized";

    /** The process as the catalogue lists it: one epoch, and every parameter that it can have. */
    private static final TreePrior GENERAL =
            new FossilizedProcess(List.of(), 0, true, false, Optional.of(Sampling.RANDOM));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return GENERAL.description();
    }

    @Override
    public List<Citation> citations() {
        return GENERAL.citations();
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return GENERAL.parameters();
    }

    @Override
    public Optional<TreePrior> through(Design design) {
        int living = design.tips().living(design.topology().tips()).cardinality();
        return Optional.of(new FossilizedProcess(
                design.epochs(), living, design.hasOrigin(), design.givenLiving(), Optional.empty()));
    }

    @Override
    public boolean needsRootMaximum() {
        return false;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return new FossilizedProcess(
                        List.of(),
                        calibrated.length + uncalibrated.length + 2,
                        true,
                        false,
                        Optional.of(Sampling.RANDOM))
                .density(values, root, calibrated, uncalibrated);
    }
}
