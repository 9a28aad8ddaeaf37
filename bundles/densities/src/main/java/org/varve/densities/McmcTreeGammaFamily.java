package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** MCMCTree's G. */
@Component(service = DensityFamily.class)
public final class McmcTreeGammaFamily extends Family {
    public McmcTreeGammaFamily() {
        super("G", "MCMCTree's gamma density.", DensityParameter.number("shape"), DensityParameter.number("rate"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return new GammaDensity(arguments.positive("shape"), arguments.positive("rate"), 0);
    }
}
