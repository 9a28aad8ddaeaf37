package org.varve.models.ages;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.TreePrior;

/** The birth-death prior without deaths. */
@Component
public final class YulePrior implements TreePrior {
    @Override
    public String name() {
        return "yule";
    }

    @Override
    public String description() {
        return "A pure birth process, with its rate sampled.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Gernhard 2008", "Journal of Theoretical Biology 253: 769–778"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of(BirthDeathPrior.DIVERSIFICATION);
    }

    @Override
    public Optional<TreePrior> incomplete(Sampling sampling) {
        return Optional.of(new SampledBirthDeath(this, sampling));
    }

    @Override
    public boolean needsRootMaximum() {
        return false;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return new BirthDeathPrior.Reconstructed(values[0], 0, calibrated.length + uncalibrated.length + 2);
    }
}
