package org.varve.densities;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** Weighted mixtures of any densities. */
@Component(service = DensityFamily.class)
public final class MixtureFamily extends Family {
    public MixtureFamily() {
        super(
                "mixture",
                "Any densities, each after its weight, as in mixture(2: B(1, 2), 1: B(3, 4)).",
                DensityParameter.parts("parts"));
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Matschiner et al. 2020", "Nature Communications 11: 5895"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        if (arguments.parts().stream().anyMatch(part -> part.weight() <= 0)) {
            throw new InputException("A weight is not above 0.", "Give positive weights, and leave out what has none.");
        }
        return new Mixture(arguments.parts());
    }
}
