package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** The exponential density, by its mean or its rate. */
@Component(service = DensityFamily.class)
public final class ExponentialFamily extends Family {
    public ExponentialFamily() {
        super(
                "exponential",
                "The exponential density of x - offset. Give its mean or its rate.",
                DensityParameter.alternative("mean"),
                OFFSET,
                DensityParameter.alternative("rate"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return new GammaDensity(1, rate(arguments, "mean"), arguments.number("offset"));
    }
}
