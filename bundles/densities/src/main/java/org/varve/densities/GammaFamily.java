package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** The gamma density, by its rate or its scale. */
@Component(service = DensityFamily.class)
public final class GammaFamily extends Family {
    public GammaFamily() {
        super(
                "gamma",
                "The gamma density of x - offset, with mean shape/rate. Give rate or scale.",
                DensityParameter.number("shape"),
                DensityParameter.alternative("rate"),
                OFFSET,
                DensityParameter.alternative("scale"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return new GammaDensity(arguments.positive("shape"), rate(arguments, "scale"), arguments.number("offset"));
    }
}
